import { childOf } from "../../protocol/children.ts";
import { resolveInputs } from "../../protocol/inputs.ts";
import { answeringNodes, outputSources, runFields } from "../../protocol/outputs.ts";
import { PromptTooLargeError } from "../../protocol/prompt/assemble.ts";
import { fillValues } from "../../protocol/prompt/values.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { readConversation } from "../../store/conversation.ts";
import type { Entry } from "../../store/entries.ts";
import { limitError } from "./conversation.ts";
import type { Failed, PlanContext, StepContext, Subrun } from "./plan.ts";
import { failureAt } from "./results.ts";
import { endingOf, readSources } from "./sources.ts";
import { type Place, placeOf, turnAt } from "./turns.ts";

// A child run's turns are turns of its parent's run, under a prefix. That is how it shares the parent's cap, cancel,
// resume and workspace, and why no execution waits on another.

export const NO_ANSWER = { code: "no_answer", message: "Every node that could give the answer was skipped" };

function childAt({ protocol }: Subrun, place: Place): Subrun {
  const child = childOf(protocol, place.node);
  if (!child) throw new Error(`The node ${place.node} of ${protocol.name} runs no protocol`);
  return { prefix: `${turnAt(place)}/`, protocol: child.protocol };
}

/** The child runs that lead down to the one with this prefix, the outermost first. None for the run itself. */
export function childrenTo(protocol: Protocol, prefix: string): Subrun[] {
  const children: Subrun[] = [];
  for (const caller of prefix.split("/").slice(0, -1)) {
    const parent = children.at(-1) ?? { prefix: "", protocol };
    children.push(childAt(parent, placeOf(parent.prefix + caller)));
  }
  return children;
}

export async function openChild(step: StepContext, place: Place): Promise<Entry> {
  const { protocol } = childAt(step, place);
  const refusal = { type: "failure", round: step.run.round } as const;
  try {
    const input = resolveInputs(protocol, fillValues(step.protocol, place.node, await readSources(step, place)));
    if (input.ok) return { type: "called", values: input.value };
    const problems = input.problems.map(({ path, message }) => `${path} ${message}`).join("; ");
    return { ...refusal, code: "invalid_input", message: `${protocol.name} cannot start: ${problems}` };
  } catch (error) {
    if (error instanceof PromptTooLargeError) return { ...refusal, code: "prompt_too_large", message: error.message };
    throw error;
  }
}

/** The node that gave a finished run's answer; undefined if all that could have were skipped. */
export async function answererOf(context: PlanContext): Promise<string | undefined> {
  for (const node of answeringNodes(context.protocol)) {
    if ((await endingOf(context, node))?.type === "result") return node;
  }
  return undefined;
}

export async function closeChild(step: StepContext, place: Place, failed: Failed | undefined): Promise<Entry> {
  const child = { ...step, ...childAt(step, place) };
  const { platform, run, protocol, prefix } = child;
  if (failed) {
    const who = failed.outcome === "workers_failed" ? "every worker" : placeOf(failed.turn).node;
    return failureAt(step, failed, `In ${protocol.name}, ${who} failed`);
  }
  const answerer = await answererOf(child);
  if (answerer === undefined) {
    return { type: "failure", ...NO_ANSWER, message: `In ${protocol.name}: ${NO_ANSWER.message}`, round: run.round };
  }
  const nodes = [answerer, ...outputSources(protocol)];
  const endings = await Promise.all(nodes.map((node) => endingOf(child, node)));
  const results = endings.map((ending) => (ending?.type === "result" ? ending : undefined));
  const limit = protocol.strategy === "peer" ? limitError(await readConversation(platform, run.id, prefix)) : undefined;
  return {
    type: "result",
    text: results[0]?.text ?? "",
    fields: runFields(protocol, answerer, (node) => results[nodes.indexOf(node)]?.fields),
    caveats: [...(results[0]?.caveats ?? []), ...(limit ? [limit.message] : [])],
  };
}
