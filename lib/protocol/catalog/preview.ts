import type { z } from "zod";
import { invalid } from "../../base/refusal.ts";
import type { Platform } from "../../platform/platform.ts";
import { getThreadRecord } from "../../store/threads.ts";
import { nodeOf } from "../agent.ts";
import { datasetsOf } from "../datasets.ts";
import { openInputFiles } from "../file/given.ts";
import { resolveInputs } from "../inputs.ts";
import { PromptTooLargeError } from "../prompt/assemble.ts";
import { type Preview, preview, type previewSchema } from "../prompt/preview.ts";
import type { Protocol } from "../schema.ts";
import { knownDatasets } from "./dataset-pins.ts";
import { historyTooLarge, readHistory } from "./history.ts";
import { checkGivenOrDraft, loadRevision } from "./revisions.ts";
import { requireProtocol } from "./stored-revision.ts";

export type PreviewRequest = {
  node: string;
  protocol?: unknown;
  revision?: number;
  thread?: string;
  input: Record<string, unknown>;
};

/** The given document or revision; else the draft; else the live revision. */
async function protocolFor(platform: Platform, name: string, request: PreviewRequest): Promise<Protocol> {
  if (request.protocol === undefined) {
    const published = request.revision !== undefined || !(await requireProtocol(platform, name)).draft;
    if (published) return (await loadRevision(platform, name, request.revision)).protocol;
  }
  const { protocol, problems } = await checkGivenOrDraft(platform, name, request.protocol);
  if (!protocol) throw invalid(problems);
  return protocol;
}

async function historyFor(
  platform: Platform,
  protocol: Protocol,
  { node: id, thread: name }: PreviewRequest,
  shown: Preview,
): Promise<Preview["history"]> {
  const node = nodeOf(protocol, id);
  if (node.type !== "agent" || !node.history) return undefined;
  const thread = name === undefined ? undefined : await getThreadRecord(platform, name);
  if (!thread) return [];
  const history = await readHistory(platform, thread, node.history === true ? thread.length : node.history.last, shown);
  if (!history) throw invalid([{ path: "thread", message: historyTooLarge(thread.name) }]);
  return history;
}

export async function previewNode(
  platform: Platform,
  name: string,
  request: PreviewRequest,
): Promise<z.infer<typeof previewSchema>> {
  const protocol = await protocolFor(platform, name, request);
  if (!Object.hasOwn(protocol.nodes, request.node)) {
    const message = `there is no node "${request.node}"; the nodes are ${Object.keys(protocol.nodes).join(", ")}`;
    throw invalid([{ path: "node", message }]);
  }
  const { input } = await openInputFiles(platform, protocol, request.input);
  // An omitted input shows as a placeholder. A given one must be valid.
  const resolved = resolveInputs(protocol, input);
  const leftOut = Object.keys(protocol.inputs).filter((key) => !Object.hasOwn(input, key));
  const problems = resolved.ok
    ? []
    : resolved.problems.filter(({ path }) => !leftOut.includes(path.slice("input.".length)));
  if (problems.length > 0) throw invalid(problems);
  const datasets = await knownDatasets(platform, datasetsOf(protocol));
  try {
    const shown = preview(
      protocol,
      request.node,
      input,
      new Map([...datasets].map(([name, { isSplit }]) => [name, isSplit])),
    );
    return { ...shown, history: await historyFor(platform, protocol, request, shown) };
  } catch (error) {
    if (error instanceof PromptTooLargeError) throw invalid([{ path: "node", message: error.message }]);
    throw error;
  }
}
