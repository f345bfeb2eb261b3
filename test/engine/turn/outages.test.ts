import { expect, test } from "vitest";
import { decide } from "../../../lib/engine/turn/decide.ts";

const agent = {
  model: "fake/model",
  timeoutSeconds: 4,
  maxIterations: 5,
  tools: [],
  datasets: [],
  output: {},
  settings: {},
};
const PROMPT = { type: "prompt", role: "agent", model: agent.model, prompt: "Go." };
const CALLING = [
  PROMPT,
  { type: "tools", tools: [{ name: "send", source: { connection: "box", tool: "send", repeatable: false } }] },
  { type: "reply", durationMs: 0, toolCalls: [0, 1].map((id) => ({ id, name: "send", arguments: "{}" })) },
];

const fault = (more: object = {}) => ({
  type: "fault",
  kind: "transient",
  code: "provider_unavailable",
  epoch: 1,
  durationMs: 0,
  waitMs: 0,
  ...more,
});
const intent = (index: number) => ({ type: "tool_intent", reply: 1, index, owner: "earlier" });

function next(entries: object[], { isMeasured = true, epoch = 1 } = {}) {
  const dated = entries.map((entry) => ({ ...entry, at: new Date(0).toISOString() }));
  return decide(dated, { agent }, { epoch, round: 0, now: 60_000, owner: "this", isMeasured });
}

test.each([
  [true, 4000],
  [false, 1000],
])("a retry's wait takes none of the node's time in a sweep (%s), and so leaves %i ms", (isMeasured, timeLeftMs) => {
  expect(next([PROMPT, fault({ waitMs: 3000 })], { isMeasured })).toMatchObject({ type: "call", timeLeftMs });
});

test("in a sweep, waits that pass the node's timeout end as an outage", () => {
  const [failure] = next([PROMPT, fault({ waitMs: 5000 })]).entries;
  expect(next([PROMPT, fault({ waitMs: 5000 }), failure])).toEqual({ type: "stop", outcome: "outage" });
});

test("a fault gives back only the tool calls that it names", () => {
  const entries = [...CALLING, intent(0), intent(1), fault({ retriedCalls: [1] })];
  expect(next(entries)).toMatchObject({ type: "claim", uses: [{ index: 1 }] });
});

test("a tool call gets eight tries, and eight more when its run is continued", () => {
  const tried = [intent(0), intent(1), fault({ code: "tool_server_unavailable", retriedCalls: [0, 1] })];
  const after = (tries: number) => [...CALLING, ...Array(tries).fill(tried).flat()];
  expect(next(after(7))).toMatchObject({ type: "claim", tries: 7 });

  const failed = [...after(8), ...next(after(8)).entries];
  expect(next(failed)).toEqual({ type: "stop", outcome: "outage" });
  const reopened = [...failed, ...next(failed, { epoch: 2 }).entries];
  expect(next(reopened, { epoch: 2 })).toMatchObject({ type: "claim", tries: 0, uses: [{ index: 0 }, { index: 1 }] });
});
