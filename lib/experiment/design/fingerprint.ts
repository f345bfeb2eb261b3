import { own } from "../../base/json.ts";
import { agentNodeOf, agentOf, criticOf, labelOf } from "../../protocol/agent.ts";
import { mostItems } from "../../protocol/bounds.ts";
import type { Pin } from "../../protocol/catalog/dataset-pins.ts";
import { childOf } from "../../protocol/children.ts";
import { datasetsOf } from "../../protocol/datasets.ts";
import { isTeam } from "../../protocol/graph.ts";
import { leadOf } from "../../protocol/peers.ts";
import { showsPeersAFence } from "../../protocol/prompt/peer.ts";
import { idleCriticReason, roleOf } from "../../protocol/roles.ts";
import type { AgentNode, Protocol, ProtocolNode, Settings } from "../../protocol/schema.ts";
import { stagePlan } from "../../protocol/stages.ts";
import { sha256 } from "../../store/hash.ts";

/** Raise this whenever the words that Consort adds to a prompt change. It makes every result stale. */
export const WORDING_VERSION = 1;

type Values = Record<string, unknown>;

type Part = [path: string, hash: string];

/** The previous cell's hashes, most of which the next cell can reuse. */
export type HashCache = Map<string, { values: Values; parts: Map<string, Part> }>;

/**
 * A short hash of each thing that can change an answer, by its path, as the run would see it: with defaults applied,
 * and without what the strategy ignores. The protocol must be valid.
 */
export function partsOf(
  protocol: Protocol,
  pins: Pin[],
  input: Values,
  last: HashCache = new Map(),
): Record<string, string> {
  const { strategy, nodes, inputs, outputs, limits } = protocol;
  const datasets = datasetsOf(protocol);
  const given = Object.entries(inputs).map(([name, declared]) => [
    name,
    [declared.type, own(input, name) ?? declared.default ?? null],
  ]);
  const contents = datasets.map((name) => [name, contentOf(pins.find((pin) => pin.name === name))]);
  const whole = {
    wording: wordingOf(protocol),
    strategy,
    inputs: Object.keys(inputs),
    nodes: Object.keys(nodes),
    edges: linksOf(protocol.edges),
    outputs,
    stages: datasets.length > 0 ? stagePlan(protocol) : undefined,
  };
  const parts: Record<string, string> = {};
  const add = (prefix: string, values: Values): void => {
    for (const [path, hash] of hashed(prefix, values, last)) parts[path] = hash;
  };
  add("", whole);
  add("inputs.", Object.fromEntries(given));
  for (const [id, node] of Object.entries(nodes)) add(`nodes.${id}.`, nodeValues(protocol, id, node));
  add("limits.", strategy === "peer" ? limits : { costUsd: limits.costUsd });
  add("datasets.", Object.fromEntries(contents));
  return parts;
}

function hashed(prefix: string, values: Values, last: HashCache): Iterable<Part> {
  const before = last.get(prefix);
  const parts = new Map<string, Part>();
  for (const key of Object.keys(values)) {
    const value = values[key];
    if (value === undefined) continue;
    const known = before?.parts.get(key);
    parts.set(
      key,
      known && isSame(before?.values[key], value) ? known : [prefix + key, sha256(JSON.stringify(value)).slice(0, 12)],
    );
  }
  last.set(prefix, { values, parts });
  return parts.values();
}

/** True only if the values have the same JSON. Lists are compared by item, since they are often rebuilt. */
function isSame(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  return Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((item, at) => isSame(item, b[at]));
}

/** Independent of the key order of `parts`, which storage may not preserve. */
export function fingerprintOf(parts: Record<string, string>): string {
  return sha256(JSON.stringify(sorted(parts))).slice(0, 16);
}

/** The paths that were changed, added or removed, sorted. An added or removed node counts as one path. */
export function differences(before: Record<string, string>, after: Record<string, string>): string[] {
  const changed = Object.keys({ ...before, ...after }).filter((path) => own(before, path) !== own(after, path));
  const paths = changed.map((path) => {
    const [node] = /^nodes\.[^.]+/.exec(path) ?? [];
    const isInBoth = [before, after].every((parts) => Object.hasOwn(parts, `${node}.type`));
    return node === undefined || isInBoth ? path : node;
  });
  return [...new Set(paths)].sort();
}

/** A wording change that affects only some protocols gets a tag here, so that the others keep their results. */
function wordingOf(protocol: Protocol): unknown {
  const quotesFence = protocol.strategy === "peer" && showsPeersAFence(agentNodeOf(protocol, leadOf(protocol)).prompt);
  return quotesFence ? [WORDING_VERSION, "fenced opening"] : WORDING_VERSION;
}

function nodeValues(protocol: Protocol, id: string, node: ProtocolNode): Values {
  const common = { type: node.type, label: labelOf(protocol, id), ...flowValues(node) };
  if (node.type === "protocol") {
    // Inputs and datasets are parts of the parent. Numbers are left out, so republishing the same team changes nothing.
    const child = childOf(protocol, id)?.protocol;
    return { ...common, protocol: child && fingerprintOf(partsOf(child, [], {})), input: node.input };
  }
  if (node.type === "person") return { ...common, prompt: node.prompt, output: node.output };
  const { timeoutSeconds } = node;
  if (node.type === "tool")
    return {
      ...common,
      timeoutSeconds,
      tool: node.tool,
      arguments: node.arguments,
      output: node.output,
      approve: node.approve || undefined,
    };
  const shared = { ...common, datasets: node.datasets, timeoutSeconds };
  if (node.type === "agent") return Object.assign(agentValues(protocol, id, node), shared);
  if (node.type === "script") return { ...shared, language: node.language, code: node.code, output: node.output };
  return { ...shared, estimator: node.estimator, task: node.task };
}

function flowValues(node: ProtocolNode): Values {
  const { when, each, loop, onItemFailure } = node;
  return {
    when,
    each,
    maxItems: each && mostItems(node),
    onItemFailure: onItemFailure === "skip" ? onItemFailure : undefined,
    loop: loop && [loop.to, loop.while, loop.max, loop.onExhausted ?? "fail"],
  };
}

function agentValues(protocol: Protocol, id: string, node: AgentNode): Values {
  const { model, settings, output, tools, stage, maxIterations, critic } = agentOf(protocol, id);
  const role = roleOf(protocol, id);
  const isDescribed = role === "worker" || protocol.strategy === "peer";
  const texts = criticOf(protocol, id);
  return {
    system: node.system || undefined,
    prompt: node.prompt || undefined,
    description: (isDescribed && node.description) || undefined,
    lead: isTeam(protocol) && (role === "supervisor" || role === "lead") ? true : undefined,
    model,
    settings: settingsOf(settings),
    output,
    tools,
    stage,
    maxIterations,
    mayPark: node.mayPark || undefined,
    approve: node.approve?.length ? node.approve : undefined,
    mayAsk: node.mayAsk || undefined,
    critic:
      critic && idleCriticReason(protocol, id) === undefined
        ? [
            texts?.system ?? null,
            texts?.prompt ?? null,
            critic.model,
            settingsOf(critic.settings),
            critic.maxRevisions,
            critic.onExhausted,
          ]
        : undefined,
  };
}

function settingsOf(settings: Settings): [string, unknown][] {
  return sorted({ ...settings, structured: settings.structured || undefined }).filter(
    ([, value]) => value !== undefined,
  );
}

const knownLinks = new WeakMap<Protocol["edges"], string[]>();

/** Each link once and in order, whether it is written alone or in a longer path. */
function linksOf(edges: Protocol["edges"]): string[] {
  const links = knownLinks.get(edges) ?? [
    ...new Set(edges.flatMap((ids) => ids.slice(1).map((to, index) => `${ids[index]}>${to}`))),
  ];
  knownLinks.set(edges, links);
  return links;
}

/** Leaves out the version and where it is stored, so adding the same data again changes nothing. */
function contentOf(pin: Pin | undefined): unknown {
  if (!pin) return null;
  const { train, test, target, idColumn } = pin.table;
  return [train.sha256, test?.sha256, target, idColumn, sorted(pin.dictionary)];
}

function sorted(values: Values): [string, unknown][] {
  return Object.keys(values)
    .sort()
    .map((key) => [key, values[key]]);
}
