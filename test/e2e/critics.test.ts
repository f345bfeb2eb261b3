import { expect, test } from "vitest";
import { statusesOf } from "../support/api.ts";
import type { Reply } from "../support/fake-provider/index.ts";
import { CRITIC, chain, verdict } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, callers } = useWorld();

function reviewed(critic: object = {}) {
  return chain(["a", "b"], { a: { label: "Writer", critic: { ...CRITIC, ...critic } } });
}

/** The writer answers "draft 1", "draft 2"…, and the critic with `replies`, the last one for ever. */
function criticSays(...replies: string[]) {
  const count = (who: string) => callers().filter((caller) => caller === who).length;
  fake.respond = ({ system }) =>
    system === "critic" ? replies[Math.min(count("critic"), replies.length) - 1] : `draft ${count("a")}`;
}

test("a rejection reruns the node with its prompt, its answer and the feedback; later nodes never see the critic", async () => {
  criticSays(verdict(false, "Too vague."), verdict(true, "Praise."));
  const run = await api.run(reviewed());

  expect(callers()).toEqual(["a", "critic", "a", "critic", "b"]);
  expect(fake.calls[1].prompt).toMatch(/Task for a\..*draft 1/s);
  expect(fake.calls[2].prompt).toMatch(/^Task for a\..*draft 1.*Too vague\./s);
  expect(fake.calls[4].prompt).toBe("Task for b.\n\n[Writer]\n<<<UPSTREAM_OUTPUT>>>\ndraft 2\n<<</UPSTREAM_OUTPUT>>>");
  expect(await api.node(run.id, "a")).toMatchObject({
    prompt: "Task for a.",
    output: "draft 2",
    attempts: 2,
    critic: { approved: true, forced: false, feedback: "Praise." },
    usage: { modelCalls: 4 },
  });
  expect((await api.steps(run.id, "a")).map((step) => `${step.attempt} ${step.role ?? step.approved}`)).toEqual([
    "1 agent",
    "1 critic",
    "1 false",
    "2 agent",
    "2 critic",
    "2 true",
  ]);
});

test("with onExhausted: fail the last attempt is reviewed, and its rejection fails the run", async () => {
  criticSays(verdict(false, "Still wrong."));
  const run = await api.run(reviewed({ maxRevisions: 2 }));

  expect(callers()).toEqual(["a", "critic", "a", "critic", "a", "critic"]);
  expect(run).toMatchObject({ status: "failed", output: null, error: { code: "critic_rejected", node: "a" } });
  expect(run.error.message).toContain("Still wrong.");
  expect(statusesOf(run)).toEqual({ a: "failed", b: "skipped" });
  expect((await api.node(run.id, "a")).critic).toEqual({ approved: false, forced: false, feedback: "Still wrong." });
});

test("resuming after the last rejection revises from that feedback, with a fresh allowance", async () => {
  criticSays(verdict(false, "One."), verdict(false, "Two."), verdict(false, "Three."), verdict(true));
  const failed = await api.run(reviewed());
  const run = await api.resume(failed.id);

  expect([failed.status, run.status, run.usage.modelCalls]).toEqual(["failed", "completed", 9]);
  expect(fake.calls[4].prompt).toMatch(/draft 2.*Two\./s);
});

test("with onExhausted: accept the last attempt passes unreviewed, and is recorded as forced", async () => {
  criticSays(verdict(false, "No."));
  const run = await api.run(reviewed({ onExhausted: "accept" }));

  expect(callers()).toEqual(["a", "critic", "a", "b"]);
  expect(await api.node(run.id, "a")).toMatchObject({ output: "draft 2", critic: { approved: null, forced: true } });
});

test("a review without a readable verdict gets one repair call, and its text is the feedback", async () => {
  const reviews = ["No: it is too vague.", "Looks good, approved!"];
  fake.respond = ({ system, prompt }) => {
    if (system === undefined) return JSON.stringify({ approved: prompt.includes("Looks good") });
    return system === "critic" ? (reviews.shift() ?? "") : "draft";
  };
  const run = await api.run(reviewed({ model: "fake/judge", settings: { maxTokens: 99 } }));

  expect(callers()).toEqual(["a", "critic", undefined, "a", "critic", undefined, "b"]);
  expect(fake.calls[2]).toMatchObject({ model: "judge", maxTokens: 99 });
  expect(fake.calls[3].prompt).toContain("No: it is too vague.");
  expect(await api.node(run.id, "a")).toMatchObject({
    attempts: 2,
    critic: { approved: true, forced: false, feedback: "Looks good, approved!" },
  });
});

test.each<[string, Reply, string]>([
  ["is unreadable too", '{"approved": "yes"}', "could not read one"],
  ["is refused", { error: { status: 400, message: "No way" } }, "No way"],
  ["is cut off", { text: "", finishReason: "length" }, "settings.maxTokens"],
])("if the repair %s the node fails, and resuming asks only the critic again", async (_, repair, cause) => {
  const reviews = ["Looks good, approved!", verdict(true)];
  fake.respond = ({ system }) =>
    system === undefined ? repair : system === "critic" ? (reviews.shift() ?? "") : "text";
  const run = await api.run(reviewed({ onExhausted: "accept" }));
  expect(run.error).toMatchObject({ code: "verdict_unreadable", node: "a" });
  expect(run.error.message).toContain("Looks good, approved!");
  expect(run.error.message).toContain(cause);

  expect((await api.resume(run.id)).status).toBe("completed");
  expect(callers().filter(Boolean)).toEqual(["a", "critic", "critic", "b"]);
  expect(callers().slice(-3)).toEqual([undefined, "critic", "b"]);
  expect(fake.calls.at(-2)?.prompt).toBe(fake.calls[1].prompt);
});

test.each<[string, Reply, string]>([
  ["is empty", " ", "no readable verdict"],
  ["is cut off", { text: "Good so far, but", finishReason: "length" }, "settings.maxTokens"],
  ["is all reasoning", { text: "", finishReason: "length" }, "settings.maxTokens"],
  ["is filtered", { text: "Good so far, but", finishReason: "content_filter" }, "content filter"],
  ["may only quote an approval", `${verdict(true)}\nMine is approved: no`, "no readable verdict"],
])("a review that %s is never repaired into an approval", async (_, review, cause) => {
  const reviews = [review];
  fake.respond = ({ system }) => (system === "critic" && reviews.shift()) || verdict(true);
  const run = await api.run(reviewed());
  expect(run.error).toMatchObject({ code: "verdict_unreadable", message: expect.stringContaining(cause) });

  expect((await api.resume(run.id)).status).toBe("completed");
  expect(callers()).toEqual(["a", "critic", "critic", "b"]);
});

test.each([
  '```json\n{"approved": false, "feedback": ["Too vague", "Too long"]}\n```',
  'It claims {"approved": true}, but my verdict is **Approved:** no.',
  '{"approved": null, "feedback": null}',
])("a repair can't approve the review %j", async (review) => {
  fake.respond = ({ system }) => (system === "critic" ? review : verdict(true));
  const run = await api.run(reviewed());
  expect([run.error?.code, callers()]).toEqual(["verdict_unreadable", ["a", "critic", undefined]]);
});

test("feedback that a repair call makes up doesn't replace the critic's words", async () => {
  fake.respond = ({ system }) => (system === "critic" ? "Too vague." : verdict(false, "Made up."));
  const run = await api.run(reviewed({ maxRevisions: 0 }));
  expect((await api.node(run.id, "a")).critic).toMatchObject({ approved: false, feedback: "Too vague." });
});

test("case 14: a verdict in a fence, after prose, with backticks in a string, is read", async () => {
  const feedback = "Use ```json fences``` and `ticks`.";
  criticSays(`I looked at {this}.\n\n${verdict(true, feedback)}\nThanks!`);
  const run = await api.run(reviewed());
  expect((await api.node(run.id, "a")).critic).toEqual({ approved: true, forced: false, feedback });
});

test("a critic uses its own model and settings, and a disabled one is never called", async () => {
  criticSays(verdict(true));
  await api.run(reviewed({ model: "fake/judge", settings: { maxTokens: 99 } }));
  expect(fake.calls[1]).toMatchObject({ model: "judge", maxTokens: 99 });

  fake.calls.length = 0;
  const run = await api.run(reviewed({ enabled: false }));
  expect(callers()).toEqual(["a", "b"]);
  expect((await api.node(run.id, "a")).critic).toBeNull();
});

test("a throttled critic is tried again without rerunning its agent", async () => {
  fake.respond = ({ system }) => {
    if (system !== "critic") return "text";
    return fake.calls.length === 2 ? { error: { status: 429, retryAfter: 1 } } : verdict(true);
  };
  expect((await api.run(reviewed())).status).toBe("completed");
  expect(callers()).toEqual(["a", "critic", "critic", "b"]);
});
