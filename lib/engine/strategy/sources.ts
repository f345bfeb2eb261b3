import pMap from "p-map";
import { z } from "zod";
import { isObject, valueAt } from "../../base/json.ts";
import type { Upstream } from "../../data/workspace/engine.ts";
import { nodeOf } from "../../protocol/agent.ts";
import { hasConditions } from "../../protocol/branches.ts";
import { holds, nodesTested, type Source, sourceOf } from "../../protocol/conditions.ts";
import type { Condition } from "../../protocol/flow-schema.ts";
import { predecessors } from "../../protocol/graph.ts";
import { loopsAround, nodesLoopingTo } from "../../protocol/loops.ts";
import { type NodeOutput, type Sources, sourcesOf } from "../../protocol/prompt/assemble.ts";
import { roleOf, sendersOf } from "../../protocol/roles.ts";
import { cachedReader } from "../../store/body.ts";
import type { Dated } from "../../store/entries.ts";
import { decidedPasses } from "./graph-plan.ts";
import type { Reading, StepContext } from "./plan.ts";
import { briefTurn, type Place, turnAt } from "./turns.ts";

// Which turn's output a node's id stands for, as seen from another turn.

/** A subrun as its turns see it. */
export type Viewer = Reading & Pick<StepContext, "storage" | "input">;

/** Who is asking. Without one, the end of the run asks. */
type Viewpoint = Pick<Place, "node" | "passes"> | undefined;

export const readList = cachedReader(z.array(z.unknown()));

/** In a loop that both are in, a node means its turn of the same pass. In any other, that of the last pass. */
async function turnOf(context: Reading, node: string, from: Viewpoint): Promise<string> {
  const { prefix, protocol } = context;
  const isInTeam = from !== undefined && roleOf(protocol, from.node) !== "step";
  if (isInTeam && roleOf(protocol, node) === "supervisor") return briefTurn(prefix + node);
  const own = from ? loopsAround(protocol, from.node) : [];
  const passes: number[] = [];
  for (const [depth, loop] of loopsAround(protocol, node).entries()) {
    const shared = loop === own[depth] ? from?.passes[depth] : undefined;
    passes.push(shared ?? (await decidedPasses(context, loop, passes)));
  }
  return turnAt({ prefix, node, passes });
}

/** A node's last entry. */
export async function endingOf(context: Reading, node: string, from?: Viewpoint): Promise<Dated | undefined> {
  return context.progress.last(await turnOf(context, node, from));
}

/** As `endingOf`, but to the node that a loop goes back to, the loop's nodes are those of the pass before. */
async function sourceEnding(context: Reading, node: string, place: Place): Promise<Dated | undefined> {
  if (!nodesLoopingTo(context.protocol, place.node).includes(node)) return endingOf(context, node, place);
  const depth = loopsAround(context.protocol, place.node).findLastIndex(
    ({ to, body }, at) => to === place.node && body.includes(node) && place.passes[at] !== 1,
  );
  const passes = place.passes.slice(0, depth + 1).map((pass, at) => (at === depth ? pass - 1 : pass));
  return depth === -1 ? undefined : endingOf(context, node, { node: place.node, passes });
}

export async function withoutSkipped(context: Reading, nodes: string[], from: Viewpoint): Promise<string[]> {
  if (!hasConditions(context.protocol)) return nodes;
  const endings = await Promise.all(nodes.map((node) => endingOf(context, node, from)));
  return nodes.filter((_, index) => endings[index]?.type !== "skipped");
}

/** The predecessors that ran. A chain passes over a skipped node, to the one before it. */
async function forwardSenders(context: Reading, nodes: string[], place: Place): Promise<string[]> {
  const ran = await withoutSkipped(context, nodes, place);
  const [skipped] = ran.length === 0 && context.protocol.strategy === "sequential" ? nodes : [];
  return skipped === undefined ? ran : forwardSenders(context, predecessors(context.protocol, skipped), place);
}

async function sendersAt(context: Reading, place: Place): Promise<string[]> {
  const { protocol } = context;
  const senders = await forwardSenders(context, sendersOf(protocol, place.node), place);
  const repeating = loopsAround(protocol, place.node).findLast((_, depth) => place.passes[depth] !== 1);
  return repeating?.to === place.node ? [...senders, repeating.end] : senders;
}

async function itemAt({ storage, progress }: Viewer, { item: index, ...map }: Place): Promise<Sources["item"]> {
  const opening = index === undefined ? undefined : await progress.first(turnAt(map));
  if (index === undefined || opening?.type !== "listed") return undefined;
  return { value: (await readList(storage, opening.list))[index], index };
}

/** All that a turn's prompts, arguments or code can draw on. */
export async function readSources(step: Viewer, place: Place): Promise<Sources> {
  const { protocol, input } = step;
  const senders = await sendersAt(step, place);
  const nodes = sourcesOf(protocol, place.node, senders);
  const endings = await pMap(nodes, (node) => sourceEnding(step, node, place), { concurrency: 16 });
  const [outputs, failures] = [new Map<string, NodeOutput>(), new Map<string, string>()];
  for (const [index, node] of nodes.entries()) {
    const ending = endings[index];
    if (ending?.type === "result") outputs.set(node, ending);
    if (ending?.type === "failure") failures.set(node, ending.message);
  }
  return { input, outputs, failures, senders, item: await itemAt(step, place) };
}

/** What a script or a score is given. */
export async function readUpstream(step: Viewer, place: Place): Promise<Upstream> {
  const sources = await readSources(step, place);
  return { ...withoutList(sources, nodeOf(step.protocol, place.node).each), item: sources.item };
}

/** An item's code gets the item in place of the list, or a map's cost would grow with the square of its length. */
function withoutList({ input, outputs }: Sources, each: string | undefined): Pick<Upstream, "inputs" | "outputs"> {
  if (each === undefined) return { inputs: input, outputs };
  const source = sourceOf(each);
  if (source.kind === "input") return { inputs: without(input, source.path), outputs };
  const sender = outputs.get(source.node);
  const rest = sender && { text: sender.items ? "" : sender.text, fields: without(sender.fields, source.path) };
  return { inputs: input, outputs: rest ? new Map(outputs).set(source.node, rest) : outputs };
}

function without(values: Record<string, unknown>, [name = "", ...inner]: string[]): Record<string, unknown> {
  const { [name]: value, ...others } = values;
  return inner.length > 0 && isObject(value) ? { ...values, [name]: without(value, inner) } : others;
}

/** Returns a function that gives the value of an input, or of a field of one of these nodes. */
export async function valueReader(
  step: StepContext,
  place: Place,
  nodes: string[],
): Promise<(source: Source) => unknown> {
  const endings = await Promise.all(nodes.map((node) => endingOf(step, node, place)));
  return (source) => {
    const ending = source.kind === "field" ? endings[nodes.indexOf(source.node)] : undefined;
    return valueAt(source.kind === "input" ? step.input : ending?.type === "result" && ending.fields, source.path);
  };
}

export async function isMet(step: StepContext, place: Place, condition: Condition): Promise<boolean> {
  return holds(condition, await valueReader(step, place, nodesTested(condition)));
}
