import { own } from "../base/json.ts";
import { quote } from "../base/phrases.ts";
import { pathOf } from "../base/problem.ts";
import type { AgentNode, Critic, Fields, Protocol, ProtocolNode, Settings } from "./schema.ts";
import { SCORE_FIELDS } from "./score-fields.ts";

export type Finishing = { mayPark: boolean; ofStory: boolean };

/** A node as it runs, with the protocol's defaults applied. */
export type Agent = {
  id: string;
  label: string;
  model: string;
  settings: Settings;
  output: Fields;
  /** As declared: each `<connection>/<tool>` or `<connection>/*`. */
  tools: string[];
  datasets: string[];
  stage?: string;
  timeoutSeconds: number;
  maxIterations: number;
  finishing?: Finishing;
  critic?: { model: string; settings: Settings; maxRevisions: number; onExhausted: Critic["onExhausted"] };
};

/** A model, and the path of the key that names it. */
export type ModelUse = { path: string; model: string };

export function nodeOf(protocol: Protocol, id: string): ProtocolNode {
  const node = own(protocol.nodes, id);
  if (!node) throw new Error(`Protocol ${protocol.name} has no node ${quote(id)}`);
  return node;
}

export function agentNodeOf(protocol: Protocol, id: string): AgentNode {
  const node = nodeOf(protocol, id);
  if (node.type !== "agent") throw new Error(`Node ${id} of protocol ${protocol.name} is a ${node.type}, not an agent`);
  return node;
}

/** The nodes that call a model, with their ids, in declaration order. */
export function agentNodes(protocol: Protocol): [string, AgentNode][] {
  return Object.entries(protocol.nodes).filter((entry): entry is [string, AgentNode] => entry[1].type === "agent");
}

/** The fields that a node may output. A score node without a `task` has the fields of both tasks. */
export function fieldsOf(protocol: Protocol, id: string): Fields {
  const node = nodeOf(protocol, id);
  if (node.type !== "score") return node.output;
  const names = node.task ? SCORE_FIELDS[node.task] : Object.values(SCORE_FIELDS).flat();
  return Object.fromEntries(names.map((name) => [name, { type: "number", required: false }]));
}

export function stageOf(protocol: Protocol, id: string): string | undefined {
  const node = nodeOf(protocol, id);
  return node.type === "agent" ? node.stage : undefined;
}

export function isPython(node: ProtocolNode): boolean {
  const program = node.type === "score" ? node.estimator : node;
  return typeof program === "object" && "language" in program && program.language === "python";
}

export function labelOf(protocol: Protocol, id: string): string {
  return nodeOf(protocol, id).label ?? id;
}

export function criticOf(protocol: Protocol, id: string): Critic | undefined {
  const node = nodeOf(protocol, id);
  return node.type === "agent" && node.critic?.enabled ? node.critic : undefined;
}

/** Throws for an unknown id, a script or a score node, or an agent without a model, which a valid protocol never has. */
export function agentOf(protocol: Protocol, id: string): Agent {
  const { settings, output, tools, datasets, stage, timeoutSeconds, maxIterations, mayPark } = agentNodeOf(
    protocol,
    id,
  );
  const model = nodeModel(protocol, id)?.model;
  if (model === undefined) throw new Error(`Node ${id} of protocol ${protocol.name} has no model`);
  const critic = criticOf(protocol, id);
  return {
    id,
    label: labelOf(protocol, id),
    model,
    settings: { ...protocol.settings, ...settings },
    output,
    tools,
    datasets,
    ...(stage !== undefined && { stage }),
    timeoutSeconds,
    maxIterations,
    ...(mayPark && { finishing: { mayPark, ofStory: false } }),
    ...(critic && {
      critic: {
        model: criticModel(protocol, id)?.model ?? model,
        settings: { ...protocol.settings, ...critic.settings },
        maxRevisions: critic.maxRevisions,
        onExhausted: critic.onExhausted,
      },
    }),
  };
}

/** Splits at the first slash, since model ids may hold more. */
export function splitModel(ref: string): { connection: string; model: string } {
  const [connection = "", ...rest] = ref.split("/");
  return { connection, model: rest.join("/") };
}

/** Splits an entry of `tools` in the same way. The tool `*` stands for all that the connection offers. */
export function splitTool(ref: string): { connection: string; tool: string } {
  const { connection, model: tool } = splitModel(ref);
  return { connection, tool };
}

/** Each distinct path in the protocol that names a model used by a node or an enabled critic. */
export function modelsOf(protocol: Protocol): ModelUse[] {
  const uses = agentNodes(protocol)
    .flatMap(([id]) => [nodeModel(protocol, id), criticModel(protocol, id)])
    .filter((use) => use !== undefined);
  return [...new Map(uses.map((use) => [use.path, use])).values()];
}

function nodeModel(protocol: Protocol, id: string): ModelUse | undefined {
  return namedAt(agentNodeOf(protocol, id).model, "nodes", id) ?? namedAt(protocol.model);
}

/** Undefined if there is no critic, or if it falls back to its node's model. */
function criticModel(protocol: Protocol, id: string): ModelUse | undefined {
  const critic = criticOf(protocol, id);
  return critic && (namedAt(critic.model, "nodes", id, "critic") ?? namedAt(protocol.model));
}

function namedAt(model: string | undefined, ...parent: string[]): ModelUse | undefined {
  return model === undefined ? undefined : { path: pathOf(...parent, "model"), model };
}

/** A story's agent doesn't: its turn ends, and the backlog deals with the block. */
export function pausesWhenBlocked({ finishing }: Agent): boolean {
  return !finishing?.ofStory;
}
