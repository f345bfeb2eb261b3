import { describe, expect, test } from "vitest";
import type { Assignment } from "../../../lib/engine/turn/assignment.ts";
import { type Decision, type DecisionContext, decide } from "../../../lib/engine/turn/decide.ts";
import { PromptTooLargeError } from "../../../lib/protocol/prompt/assemble.ts";
import { REPAIR_FIELDS, VERDICT_FIELDS } from "../../../lib/protocol/prompt/wording.ts";
import { BLANK_MESSAGE } from "../../../lib/providers/model/placeholders.ts";
import type { Dated, Entry } from "../../../lib/store/entries.ts";
import { assignmentOf, calling, criticWith, FINISHING, fault, reply, rowsField, TEXTS, TOOLS } from "./journals.ts";

/** An entry that arrives from outside, or a change of context such as a resume. */
type Happening = Entry | Partial<DecisionContext>;

/** Records what `decide` asks to after each happening, and returns the first decision that needs the outside world. */
function play(assignment: Assignment, ...happenings: Happening[]): { next: Decision; last?: Dated } {
  const entries: Dated[] = [];
  const at = new Date(0).toISOString();
  let context: DecisionContext = { epoch: 1, round: 0, now: 0, owner: "me" };
  const settle = (): Decision => {
    const next = decide(entries, assignment, context);
    if (next.type !== "record") return next;
    entries.push(...next.entries.map((entry) => ({ ...entry, at })));
    return settle();
  };
  for (const happening of happenings) {
    settle();
    if ("type" in happening) entries.push({ ...happening, at });
    else context = { ...context, ...happening };
  }
  return { next: settle(), last: entries.at(-1) };
}

const RESUMED = { epoch: 2 };
const RETRIED = { epoch: 2, round: 1 };
const MEASURED = { isMeasured: true };
const LISTED: Entry = { type: "tools", tools: TOOLS };

const [PROSE, FIELDS, EMPTY] = [reply(TEXTS.prose), reply(TEXTS.fields), reply(TEXTS.empty)];
const [APPROVAL, REJECTION] = [reply(TEXTS.approval), reply(TEXTS.rejection)];
const OUTAGE = Array(8).fill(fault("transient"));

const intent = (index: number, owner = "me"): Entry => ({ type: "tool_intent", reply: 1, index, owner });
const answered = (index: number): Entry => {
  return { type: "tool_result", reply: 1, index, text: "Done.", isError: false, durationMs: 0 };
};

const calls = (role: string, prompt = {}, call = {}) => ({
  next: { type: "call", prompt: { role, ...prompt }, ...call },
});
const stops = (outcome: string) => ({ next: { type: "stop", outcome } });
const fails = (code: string) => ({ ...stops("failed"), last: { type: "failure", code } });
const ends = (result: object) => ({ ...stops("done"), last: { type: "result", ...result } });

function table(assignment: Assignment, rows: [string, Happening[], object][]): void {
  test.each(rows)("%s", (_, happenings, expected) => {
    expect(play(assignment, ...happenings)).toMatchObject(expected);
  });
}

describe("a plain agent", () => {
  const slow = fault("transient", { waitMs: 2000 });
  table(assignmentOf(), [
    [
      "is sent its task, with all of its time",
      [],
      calls("agent", { prompt: "Count the rows." }, { timeLeftMs: 60_000 }),
    ],
    ["ends with its reply", [PROSE], ends({ text: TEXTS.prose, caveats: [] })],
    ["fails if its reply is cut off before any text", [reply("", { finishReason: "length" })], fails("empty_reply")],
    ["waits only for the rest of a retry's delay", [slow, { now: 500 }], { next: { type: "wait", ms: 1500 } }],
    ["tries again once the delay is over", [slow, { now: 2000 }], calls("agent", {}, { tries: 1 })],
    ["gets an eighth try", OUTAGE.slice(1), calls("agent", {}, { tries: 7 })],
    ["gets no ninth", OUTAGE, fails("provider_unavailable")],
    ["does not wait past its timeout", [fault("transient", { waitMs: 60_000 })], fails("provider_unavailable")],
    ["does not retry a refusal", [fault("final")], fails("provider_refused")],
    ["stops a measured run for an outage", [MEASURED, ...OUTAGE], stops("outage")],
    [
      "has all its tries again when that run is continued",
      [MEASURED, ...OUTAGE, RESUMED],
      calls("agent", {}, { tries: 0 }),
    ],
    ["pauses for a fault that a person can mend", [fault("blocked")], stops("paused")],
    ["stops at the cost cap", [fault("capped")], stops("capped")],
    ["calls again when the pause is resumed", [fault("blocked"), RESUMED], calls("agent")],
    ["stays failed in a new execution of the same round", [fault("final"), RESUMED], fails("provider_refused")],
    [
      "has a fresh clock when its failure is resumed",
      [fault("final", { durationMs: 60_000 }), RETRIED],
      calls("agent", {}, { timeLeftMs: 60_000 }),
    ],
  ]);

  test("has a blank prompt recorded as the placeholder that its model is sent", () => {
    const task = () => ({ prompt: " ", unresolved: [] });
    expect(play({ ...assignmentOf(), task })).toMatchObject(calls("agent", { prompt: BLANK_MESSAGE }));
  });

  test("fails, and does not throw, if its prompt is too large", () => {
    const task = (): never => {
      throw new PromptTooLargeError();
    };
    expect(play({ ...assignmentOf(), task })).toMatchObject(fails("prompt_too_large"));
    expect(play({ ...assignmentOf(), task }, RETRIED).last).toMatchObject({ code: "prompt_too_large", round: 1 });
  });
});

describe("an agent with a required field", () => {
  const output = rowsField(true);
  table(assignmentOf({ output }), [
    ["needs no second call if it gives the field", [FIELDS], ends({ fields: { rows: 3 }, caveats: [] })],
    ["has it extracted, under a schema, if it doesn't", [PROSE], calls("extraction", {}, { enforced: output })],
    ["has no schema forced on an empty answer", [EMPTY], calls("extraction", {}, { enforced: undefined })],
    [
      "keeps its own text beside the extracted field",
      [PROSE, FIELDS],
      ends({ text: TEXTS.prose, fields: { rows: 3 } }),
    ],
    ["fails if the extraction gives none", [PROSE, PROSE], fails("fields_missing")],
    ["is then asked again on a resume", [PROSE, PROSE, RETRIED], calls("agent", { continues: true })],
    ["repeats only the extraction if that call had failed", [PROSE, fault("final"), RETRIED], calls("extraction")],
    ["is not blamed for the extraction's outage in a measured run", [MEASURED, PROSE, ...OUTAGE], stops("outage")],
  ]);
});

describe("an agent with an optional field", () => {
  table(assignmentOf({ output: rowsField(false) }), [
    ["keeps its answer if the extraction fails", [PROSE, fault("final")], ends({ text: TEXTS.prose, fields: {} })],
  ]);
});

describe("a structured agent", () => {
  const structured = { output: rowsField(true), settings: { structured: true } };
  table(assignmentOf(structured), [["is held to its fields", [], calls("agent", {}, { enforced: structured.output })]]);
  table(assignmentOf({ ...structured, tools: ["box/*"] }), [
    ["is not held to them if it has tools", [LISTED], calls("agent", {}, { enforced: undefined })],
  ]);
});

describe("an agent whose critic allows one revision", () => {
  const twice = [PROSE, REJECTION, PROSE, REJECTION];
  const critic = criticWith(1, "fail");
  table(assignmentOf({ critic }), [
    ["has its answer reviewed by the critic's model", [PROSE], calls("critic", { model: "fake/critic" })],
    ["ends with the approved answer", [PROSE, APPROVAL], ends({ text: TEXTS.prose, critic: { approved: true } })],
    [
      "revises from the feedback",
      [PROSE, REJECTION],
      calls("agent", { prompt: expect.stringContaining("Count again.") }),
    ],
    [
      "has its revision reviewed against the first task",
      [PROSE, REJECTION, reply("Four.")],
      calls("critic", { prompt: "Count the rows. Judge: Four." }),
    ],
    ["fails at the second rejection", twice, fails("critic_rejected")],
    ["revises on a resume", [...twice, RETRIED], calls("agent")],
    [
      "revises from the first task and its latest answer alone",
      [reply("First try."), REJECTION, PROSE, REJECTION, RETRIED],
      calls("agent", { prompt: expect.not.stringMatching(/First try|Judge/) }),
    ],
    ["then has a fresh allowance", [...twice, RETRIED, PROSE, REJECTION], calls("agent")],
    ["has a review with no verdict repaired", [PROSE, PROSE], calls("critic", {}, { enforced: REPAIR_FIELDS })],
    ["accepts the repaired verdict", [PROSE, reply("Fine."), APPROVAL], ends({ critic: { feedback: "Fine." } })],
    [
      "never repairs a rejection into an approval",
      [PROSE, reply("approved: no"), APPROVAL],
      fails("verdict_unreadable"),
    ],
    [
      "never repairs a cut-off review",
      [PROSE, reply("Fine, but", { finishReason: "length" })],
      fails("verdict_unreadable"),
    ],
    ["repairs only once", [PROSE, PROSE, PROSE], fails("verdict_unreadable")],
    [
      "is then reviewed afresh on a resume",
      [PROSE, PROSE, PROSE, RETRIED],
      calls("critic", {}, { enforced: undefined }),
    ],
    ["is not blamed for the repair's outage in a measured run", [MEASURED, PROSE, PROSE, ...OUTAGE], stops("outage")],
  ]);
  table(assignmentOf({ critic: { ...critic, settings: { structured: true } } }), [
    ["holds a structured critic to a verdict", [PROSE], calls("critic", {}, { enforced: VERDICT_FIELDS })],
  ]);
  table(assignmentOf({ critic: criticWith(1, "accept") }), [
    [
      "passes its last attempt unreviewed under onExhausted: accept",
      [PROSE, REJECTION, reply("Four.")],
      ends({ text: "Four.", critic: { approved: null, forced: true, feedback: "Count again." } }),
    ],
  ]);
  table(assignmentOf({ critic, finishing: FINISHING }), [
    ["skips the review of parked work", [LISTED, calling("park")], ends({ finish: { actions: ["Sign it."] } })],
  ]);
});

test.each<[string, Assignment]>([
  ["a connection's tools", assignmentOf({ tools: ["box/*"] })],
  ["datasets", assignmentOf({ datasets: ["sales"] })],
  ["finish", assignmentOf({ finishing: FINISHING })],
  ["peers", { ...assignmentOf(), peers: { tools: TOOLS } }],
  ["files", { ...assignmentOf(), files: { tools: TOOLS } }],
])("an agent with only %s has its tools listed before its first call", (_, assignment) => {
  expect(play(assignment).next.type).toBe("resolve_tools");
});

describe("an agent with tools", () => {
  const needs = (type: string, ...indexes: number[]) => ({ next: { type, uses: indexes.map((index) => ({ index })) } });
  const late = { ...calling("send"), durationMs: 60_000 };
  const outage = fault("transient", { code: "tool_server_unavailable", retriedCalls: [0] });
  table(assignmentOf({ tools: ["box/*"], finishing: FINISHING }), [
    ["is offered what was listed", [LISTED], calls("agent", {}, { tools: TOOLS })],
    ["claims its calls before it makes them", [LISTED, calling("look", "send")], needs("claim", 0, 1)],
    ["makes a call that it has claimed", [LISTED, calling("send"), intent(0)], needs("use", 0)],
    ["takes over another's repeatable call", [LISTED, calling("look"), intent(0, "other")], needs("claim", 0)],
    ["leaves alone one that is not repeatable", [LISTED, calling("send"), intent(0, "other")], needs("contested", 0)],
    ["starts no call once its time is up", [LISTED, late], fails("timeout")],
    [
      "sees a claimed call through, though its time is up",
      [LISTED, calling("send", "look"), intent(0), { ...answered(1), durationMs: 60_000 }],
      needs("use", 0),
    ],
    [
      "settles another's call, though its time is up",
      [LISTED, calling("send", "look"), intent(0, "other"), { ...answered(1), durationMs: 60_000 }],
      needs("contested", 0),
    ],
    [
      "gets no ninth try at a call whose server is down",
      [
        MEASURED,
        LISTED,
        calling("send"),
        ...Array(8)
          .fill([intent(0), outage])
          .flat(),
      ],
      stops("outage"),
    ],
    [
      "has its answer marked if it ran out of iterations",
      [LISTED, ...Array(3).fill(calling("unknown")), PROSE],
      ends({ caveats: [expect.stringContaining("maxIterations (3)")] }),
    ],
    ["finishes only after the calls beside finish", [LISTED, calling("done", "write")], { next: { type: "file" } }],
    ["ends with the summary of finish", [LISTED, calling("done")], ends({ text: "Built." })],
    ["may not finish beside a call that failed", [LISTED, calling("unknown", "done")], calls("agent")],
    ["pauses when it is blocked", [LISTED, calling("block")], { ...stops("paused"), last: { code: "agent_blocked" } }],
    [
      "pauses when it is blocked, even if a call beside finish had to be retried",
      [MEASURED, LISTED, calling("send", "block"), intent(0), outage, intent(0), answered(0)],
      { ...stops("paused"), last: { code: "agent_blocked" } },
    ],
    [
      "reads the note that comes with the resume",
      [LISTED, calling("block"), { ...RESUMED, note: "Use key 7." }],
      { ...calls("agent"), last: { type: "tool_result", text: expect.stringContaining("Use key 7.") } },
    ],
  ]);
});
