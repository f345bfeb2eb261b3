import { peersOf, unreachablePeers } from "./peers.ts";
import { quote } from "./phrases.ts";
import { type Problem, pathOf } from "./problem.ts";
import { idleCriticReason } from "./roles.ts";
import type { Subject } from "./salvage.ts";
import type { Protocol } from "./schema.ts";
import { isWiringKnown } from "./wiring.ts";

/** Whether a `<connection>/<model id>` can call tools; undefined if that is not known. */
export type CallsTools = (model: string) => boolean | undefined;

/** What may be published, but would not do what its author seems to mean. */
export function* warningsOf(subject: Subject, callsTools: CallsTools | undefined): Generator<Problem> {
  const { protocol, lost } = subject;
  yield* idleCritics(protocol);
  if (protocol.strategy === "peer" && isWiringKnown(subject) && !lost.has("limits")) yield* unreachablePeers(protocol);
  if (callsTools) yield* unusableTools(subject, callsTools);
}

function* idleCritics(protocol: Protocol): Generator<Problem> {
  for (const id of Object.keys(protocol.nodes)) {
    const reason = idleCriticReason(protocol, id);
    if (reason) yield { path: pathOf("nodes", id, "critic"), message: `never runs: ${reason}` };
  }
}

function* unusableTools({ protocol, lost }: Subject, callsTools: CallsTools): Generator<Problem> {
  for (const [id, { tools, model = protocol.model }] of Object.entries(protocol.nodes)) {
    const path = pathOf("nodes", id, "model");
    const hasPeers = protocol.strategy === "peer" && peersOf(protocol, id).length > 0;
    const needs = [...(tools.length > 0 ? ["use its tools"] : []), ...(hasPeers ? ["ask its peers"] : [])];
    if (needs.length === 0 || model === undefined || lost.has(path) || callsTools(model) !== false) continue;
    yield { path, message: `${quote(model)} does not call tools, so this node cannot ${needs.join(" or ")}` };
  }
}
