import { describe, expect, test } from "vitest";
import { turnDifference } from "../../../lib/engine/reuse/turn-check.ts";
import { assignmentAt } from "../../../lib/engine/strategy/graph.ts";
import { placeOf, turnAt } from "../../../lib/engine/strategy/turns.ts";
import { promptEntry } from "../../../lib/engine/turn/decide.ts";
import { builtInTools } from "../../../lib/engine/turn/resolve-tools.ts";
import { fingerprintOf, partsOf } from "../../../lib/experiment/design/fingerprint.ts";
import { loopsAround } from "../../../lib/protocol/loops.ts";
import { around, PINS, SAMPLES } from "../../store/protocol-keys.ts";

// Each key of the protocol schema is edited in turn, and every node is checked against its turn from before the edit.

const ANSWER = { type: "answer", text: "Said.", fields: {}, caveats: [] };
const FILE = { name: "dot.png", mediaType: "image/png", bytes: 1, sha256: "1".repeat(64) };
const progress = { last: async () => ({ ...ANSWER, type: "result" }), highest: async () => 1 };

function stepAt(protocol, node: string) {
  const turn = turnAt({ prefix: "", node, passes: loopsAround(protocol, node).map(() => 1) });
  const input = { x: protocol.inputs.x.type === "file" ? FILE : (protocol.inputs.x.default ?? 1) };
  const workspace = { protocol, pins: PINS };
  return { protocol, prefix: "", input, progress, workspace, run: {}, journal: { turn, entries: [] }, turn };
}

async function journalOf(step) {
  const assignment = await assignmentAt(step, placeOf(step.turn));
  if (!assignment) return [];
  if (assignment.direct) return [{ type: "called", values: assignment.direct() }];
  if (assignment.isForm) return [{ type: "request", ask: { question: assignment.task().prompt } }];
  const task = promptEntry("agent", "", assignment.task());
  const review = assignment.agent.critic ? [ANSWER, promptEntry("critic", "", assignment.review(task, ANSWER))] : [];
  return [task, { type: "tools", tools: builtInTools({ ...step, ...assignment }) }, ...review];
}

/** The nodes whose turns can't be reused after the key is edited. */
async function afreshAfter(path: string, strategy = "pipeline") {
  const [before, after] = around(path, strategy);
  const afresh = [];
  for (const [id, { type }] of Object.entries(after.nodes)) {
    if (type === "protocol") continue;
    // Stages matter only to an agent that has a dataset.
    for (const { nodes } of path.startsWith("stages") ? [before, after] : []) nodes.agent.datasets = ["cohort"];
    const [earlier, step] = [stepAt(before, id), stepAt(after, id)];
    const counterpart = { ...earlier, entries: await journalOf(earlier) };
    if (await turnDifference(step, await assignmentAt(step, placeOf(step.turn)), { pins: PINS }, counterpart))
      afresh.push(id);
  }
  return afresh;
}

/** What an edit must run afresh, by the first pattern that its key fits. */
const EXPECTED: [RegExp, (node: string) => string[]][] = [
  // These decide which turns there are, or what a child's are given. The turns themselves are then checked as any are.
  [/^nodes\.protocol\.|^nodes\.\w+\.(when|each|loop|maxItems|concurrency|onItemFailure)\b/, () => []],
  // No message of this team shows these, and they change nothing that is sent.
  [/^(name|strategy|outputs|runner|supervisor|limits|pipeline)\b/, () => []],
  [/^nodes\.\w+\.(label|description|lead|expiresSeconds|history\.last)$/, () => []],
  [/^inputs\.\*\.default$/, () => ["script", "score"]],
  [/^inputs\./, () => []],
  [/^edges$/, () => ["helper", "agent", "script"]],
  [/^(model|settings)\b/, () => ["helper", "agent"]],
  [/^stages\./, () => ["agent"]],
  [/^nodes\./, (node) => [node]],
];

describe.each(Object.keys(SAMPLES))("an edit to %s", (path) => {
  test("runs afresh exactly the turns that depend on it, and none if experiments keep their results", async () => {
    const afresh = await afreshAfter(path);
    const [, expected] = EXPECTED.find(([pattern]) => pattern.test(path));
    expect(afresh).toEqual(expected(path.split(".")[1]));
    const [was, now] = around(path, "pipeline").map((protocol) => fingerprintOf(partsOf(protocol, PINS, {})));
    if (was === now) expect(afresh).toEqual([]);
  });
});
