import { listedDatasets, nodeOf } from "../../protocol/agent.ts";
import type { Pin } from "../../protocol/catalog/dataset-pins.ts";
import { datasetContent, nodeDependencies, stageRules } from "../../protocol/dependencies.ts";
import { type Assembled, PromptTooLargeError } from "../../protocol/prompt/assemble.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { type Dated, lastOf } from "../../store/entries.ts";
import { type ThreadView, threadViewOf } from "../../store/runs.ts";
import type { StepContext } from "../strategy/plan.ts";
import { readUpstream, type Viewer } from "../strategy/sources.ts";
import { placeOf, purposeOf } from "../strategy/turns.ts";
import type { Assignment } from "../turn/assignment.ts";
import { promptEntry } from "../turn/decide.ts";
import { builtInTools } from "../turn/resolve-tools.ts";
import type { Counterpart } from "./counterpart.ts";
import { type Difference, firstDifference } from "./difference.ts";
import type { Source } from "./source.ts";

type Values = Record<string, unknown>;

/** Compares all that a turn depends on but its slots, its peers' answers and the `ignored` key. A script or a score has no assignment. */
export async function turnDifference(
  step: StepContext,
  assignment: Assignment | undefined,
  source: Source,
  earlier: Counterpart,
  ignored = "",
): Promise<Difference | undefined> {
  const { protocol, workspace, journal } = step;
  const changed = firstDifference(
    { ...conductOf(earlier.protocol, earlier.turn, source.pins ?? []), [ignored]: undefined },
    { ...conductOf(protocol, journal.turn, workspace.pins), [ignored]: undefined },
  );
  if (changed) return changed;
  if (!assignment)
    return firstDifference(await argumentOf(earlier, earlier.turn), await argumentOf(step, journal.turn));
  const wasAsked = earlier.entries.some(({ type }) => type === "request");
  return (
    firstDifference(sentIn(earlier.entries, assignment), toSend(step, assignment, earlier.entries)) ??
    firstDifference(
      surroundings(earlier.protocol, earlier.turn, source.history, wasAsked && source.answers),
      surroundings(protocol, journal.turn, threadViewOf(step.run), wasAsked && step.answers),
    )
  );
}

function conductOf(protocol: Protocol, turn: string, pins: Pin[]): Values {
  const id = placeOf(turn).node;
  const node = nodeOf(protocol, id);
  const datasets = listedDatasets(node);
  const contents = datasets.map((name) => [`dataset ${name}`, datasetContent(pins.find((pin) => pin.name === name))]);
  return {
    ...nodeDependencies(protocol, id, purposeOf(turn)).conduct,
    ...Object.fromEntries(contents),
    stages: node.type === "agent" && datasets.length > 0 ? stageRules(protocol, id) : undefined,
  };
}

/** A thread's log only grows, so its length says which messages a node saw. A rule's answer is no person's. */
function surroundings(protocol: Protocol, turn: string, thread: ThreadView | undefined, rules: unknown): Values {
  const node = nodeOf(protocol, placeOf(turn).node);
  const history = node.type === "agent" && thread?.length ? node.history : undefined;
  const seen = thread &&
    history && { ...thread, last: Math.min(thread.length, history === true ? Infinity : history.last) };
  return { history: seen || undefined, "rules for answers": rules || undefined };
}

async function argumentOf(viewer: Viewer, turn: string): Promise<Values> {
  const { inputs, outputs, item } = await readUpstream(viewer, placeOf(turn));
  const nodes = [...outputs].map(([id, { text, fields, items }]) => [`input from ${id}`, { text, fields, items }]);
  return { inputs, item, ...Object.fromEntries(nodes) };
}

/** What the journal shows that the turn was given. Every later message follows from these and from the replies. */
function sentIn(entries: readonly Dated[], { direct, isForm }: Assignment): Values {
  if (direct) return { arguments: lastOf(entries, "called")?.values };
  if (isForm) return { prompt: lastOf(entries, "request")?.ask.question };
  const prompts = entries.filter((entry) => entry.type === "prompt");
  const reviews = prompts.filter(({ role, repairs }) => role === "critic" && !repairs);
  const tools = lastOf(entries, "tools")?.tools.filter(({ source }) => !("connection" in source));
  return { ...messages(prompts[0], reviews), ...described(tools) };
}

/** The same values as this run would make them, had its model given the journal's replies. */
function toSend(step: StepContext, assignment: Assignment, entries: readonly Dated[]): Values {
  const { agent, direct, isForm, review } = assignment;
  if (direct) return { arguments: unlessTooLarge(direct) };
  const assembled = unlessTooLarge(assignment.task);
  if (isForm) return { prompt: assembled?.prompt };
  const task = assembled && promptEntry("agent", agent.model, assembled);
  const reviews = entries.flatMap((entry, at) => {
    const answer =
      entry.type === "prompt" && entry.role === "critic" && !entry.repairs && lastOf(entries.slice(0, at), "answer");
    const sent = answer && task && unlessTooLarge(() => review?.(task, answer));
    return sent ? promptEntry("critic", agent.model, sent) : [];
  });
  const tools = lastOf(entries, "tools") && builtInTools({ ...step, ...assignment });
  return { ...messages(task, reviews), ...described(tools) };
}

function messages(task: Assembled | undefined, reviews: Assembled[]): Values {
  const ofCritic = reviews.flatMap(({ system, prompt, attachments }, index) => [
    [`critic's system message in review ${index + 1}`, system],
    [`critic's prompt in review ${index + 1}`, prompt],
    [`critic's attachments in review ${index + 1}`, contentsOf(attachments)],
  ]);
  return {
    "system message": task?.system,
    prompt: task?.prompt,
    attachments: contentsOf(task?.attachments),
    ...Object.fromEntries(ofCritic),
  };
}

/** A model is never told a file's name, so a renamed file is the same. */
function contentsOf(attachments: Assembled["attachments"]): string | undefined {
  return attachments?.map(({ input, file }) => `${input} ${file?.sha256}`).join("\n");
}

function described(tools: { name: string; description?: string; inputSchema: unknown }[] = []): Values {
  return Object.fromEntries(
    tools.map(({ name, description, inputSchema }) => [`tool ${name}`, { description, inputSchema }]),
  );
}

/** A turn whose message was too large journalled none. */
function unlessTooLarge<T>(assemble: () => T): T | undefined {
  try {
    return assemble();
  } catch (error) {
    if (error instanceof PromptTooLargeError) return undefined;
    throw error;
  }
}
