import { nodeOf } from "../../protocol/agent.ts";
import { mostItems } from "../../protocol/bounds.ts";
import { predecessors, successors } from "../../protocol/graph.ts";
import { loopsAround, type Unit, unitsOf } from "../../protocol/loops.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { firstTurnOf } from "./graph-order.ts";
import { type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { openingItem, outputItems } from "./transcript.ts";
import { type Place, turnAt } from "./turns.ts";

// Every message that the protocol's bounds allow has a number of its own. So numbers never move, whichever branch is
// taken or finishes first, and those of the messages that were never sent are gaps.

const UNSENT = { content: async (): Promise<undefined> => undefined };

export async function graphTranscript(context: TranscriptContext): Promise<TranscriptItem[]> {
  return [...itemsOfUnits(context, unitsOf(context.protocol), [], 1)];
}

function isPrompted(protocol: Protocol, id: string): boolean {
  return predecessors(protocol, id).length === 0 && nodeOf(protocol, id).type === "agent";
}

function messagesPerTurn(protocol: Protocol, id: string): number {
  return (
    Number(isPrompted(protocol, id)) +
    Math.max(1, successors(protocol, id).length) +
    Number("loop" in nodeOf(protocol, id))
  );
}

function mostMessages(protocol: Protocol, units: Unit[]): number {
  const most = (unit: Unit): number =>
    "node" in unit
      ? messagesPerTurn(protocol, unit.node) * mostItems(nodeOf(protocol, unit.node))
      : unit.loop.max * mostMessages(protocol, unit.units);
  return units.reduce((sum, unit) => sum + most(unit), 0);
}

function* itemsOfUnits(
  context: TranscriptContext,
  units: Unit[],
  passes: number[],
  first: number,
): Generator<TranscriptItem> {
  const { prefix, protocol, begun } = context;
  let start = first;
  for (const unit of units) {
    if ("node" in unit) yield* itemsOfNode(context, { prefix, node: unit.node, passes }, start);
    else {
      const perPass = mostMessages(protocol, unit.units);
      for (let pass = 1; begun.has(firstTurnOf(prefix, unit.units[0], [...passes, pass])); pass++) {
        yield* itemsOfUnits(context, unit.units, [...passes, pass], start + (pass - 1) * perPass);
      }
    }
    start += mostMessages(protocol, [unit]);
  }
}

function* itemsOfNode(context: TranscriptContext, place: Place, start: number): Generator<TranscriptItem> {
  const { protocol, begun } = context;
  const count =
    nodeOf(protocol, place.node).each === undefined ? undefined : (begun.get(turnAt(place))?.[0]?.itemCount ?? 0);
  const receivers = receiversOf(context, place);
  for (let index = 0; index < (count ?? 1); index++) {
    const turn = turnAt({ ...place, item: count === undefined ? undefined : index });
    const opening = place.passes.every((pass) => pass === 1) ? openingItem(context, turn) : undefined;
    const sent = outputItems(
      context,
      turn,
      receivers.map((to) => to ?? ""),
      "handoff",
    );
    const name = turn.slice(place.prefix.length);
    for (const [offset, item] of [...(isPrompted(protocol, place.node) ? [opening] : []), ...sent].entries()) {
      const sequence = start + index * messagesPerTurn(protocol, place.node) + offset;
      if (item) yield { ...item, ...(!item.to && UNSENT), sequence, turn: name === place.node ? undefined : name };
    }
  }
}

/** Who gets this turn's output, by the place of the message. Undefined for one who doesn't, or may yet not. */
function receiversOf(context: TranscriptContext, place: Place): (string | undefined)[] {
  const { protocol } = context;
  const [first, ...others] = successors(protocol, place.node);
  const onward = [first, ...others].map((to) => receiverFor(context, place, to));
  const { loop } = nodeOf(protocol, place.node);
  return loop ? [...onward, hasNextPass(context, place, place.passes.length - 1) ? loop.to : undefined] : onward;
}

function hasNextPass({ protocol, begun }: TranscriptContext, place: Place, depth: number): boolean {
  const to = loopsAround(protocol, place.node)[depth]?.to ?? "";
  const passes = loopsAround(protocol, to).map((_, at) =>
    at > depth ? 1 : (place.passes[at] ?? 1) + Number(at === depth),
  );
  return begun.has(turnAt({ ...place, node: to, passes }));
}

/** An edge's end, or without one the user, once it is certain that the output goes there. */
function receiverFor(context: TranscriptContext, place: Place, to: string | undefined): string | undefined {
  const { protocol, begun, isAnswered } = context;
  const [own, theirs] = [loopsAround(protocol, place.node), to === undefined ? [] : loopsAround(protocol, to)];
  const leftLoops = [...own.keys()].filter((depth) => own[depth] !== theirs[depth]);
  if (leftLoops.some((depth) => hasNextPass(context, place, depth))) return undefined;
  if (to === undefined) return leftLoops.length === 0 || isAnswered ? USER : undefined;
  if (leftLoops.length === 0 && !nodeOf(protocol, to).when) return to;

  const passes = theirs.map((loop, depth) => (loop === own[depth] ? (place.passes[depth] ?? 1) : 1));
  const status = begun.get(turnAt({ ...place, node: to, passes }))?.[0]?.status;
  if (status !== "skipped") return status && to;
  return protocol.strategy === "sequential" ? receiverFor(context, place, successors(protocol, to)[0]) : undefined;
}
