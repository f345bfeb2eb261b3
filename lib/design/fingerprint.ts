import type { Pin } from "../dataset/pins.ts";
import { agentOf, criticOf, labelOf } from "../protocol/agent.ts";
import { datasetsOf } from "../protocol/datasets.ts";
import { own } from "../protocol/json.ts";
import { idleCriticReason, isTeam, roleOf } from "../protocol/roles.ts";
import type { AgentNode, Protocol, ProtocolNode, Settings } from "../protocol/schema.ts";
import { stagePlan } from "../protocol/stages.ts";
import { sha256 } from "../store/hash.ts";

/** Raise this whenever the words that Consort adds to a prompt change. It makes every result stale. */
export const WORDING_VERSION = 1;

type Values = Record<string, unknown>;

/**
 * A short hash of each thing that can change an answer, by its path, as the run would see it: with defaults applied,
 * and without what the strategy ignores. The protocol must be valid.
 */
export function partsOf(protocol: Protocol, pins: Pin[], input: Values): Record<string, string> {
  const { strategy, nodes, inputs, outputs, limits } = protocol;
  const datasets = datasetsOf(protocol);
  const values: [string, unknown][] = [
    ["wording", WORDING_VERSION],
    ["strategy", strategy],
    ["inputs", Object.keys(inputs)],
    ...Object.entries(inputs).map(([name, declared]): [string, unknown] => [
      `inputs.${name}`,
      [declared.type, own(input, name) ?? declared.default ?? null],
    ]),
    ["nodes", Object.keys(nodes)],
    ...Object.entries(nodes).flatMap(([id, node]) => under(`nodes.${id}`, nodeValues(protocol, id, node))),
    ["edges", linksOf(protocol)],
    ["outputs", outputs],
    ["stages", datasets.length > 0 ? stagePlan(protocol) : undefined],
    ...under("limits", strategy === "peer" ? limits : { costUsd: limits.costUsd }),
    ...datasets.map((name): [string, unknown] => [
      `datasets.${name}`,
      contentOf(pins.find((pin) => pin.name === name)),
    ]),
  ];
  const present = values.filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([path, value]) => [path, sha256(JSON.stringify(value)).slice(0, 12)]));
}

/** The order of `parts` doesn't count, since a store may not keep it. */
export function fingerprintOf(parts: Record<string, string>): string {
  return sha256(JSON.stringify(sorted(parts))).slice(0, 16);
}

/** The paths that changed, came or went, sorted. A node that came or went is one path, not one for each key. */
export function differences(before: Record<string, string>, after: Record<string, string>): string[] {
  const changed = Object.keys({ ...before, ...after }).filter((path) => own(before, path) !== own(after, path));
  const paths = changed.map((path) => {
    const [node] = /^nodes\.[^.]+/.exec(path) ?? [];
    const isInBoth = [before, after].every((parts) => Object.hasOwn(parts, `${node}.type`));
    return node === undefined || isInBoth ? path : node;
  });
  return [...new Set(paths)].sort();
}

function nodeValues(protocol: Protocol, id: string, node: ProtocolNode): Values {
  const { type, datasets, timeoutSeconds } = node;
  const shared = { type, label: labelOf(protocol, id), datasets, timeoutSeconds };
  if (node.type === "agent") return { ...shared, ...agentValues(protocol, id, node) };
  if (node.type === "script") return { ...shared, language: node.language, code: node.code, output: node.output };
  return { ...shared, estimator: node.estimator, task: node.task };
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

/** Each link once and in order, whether it is written alone or in a longer path. */
function linksOf({ edges }: Protocol): string[] {
  return [...new Set(edges.flatMap((ids) => ids.slice(1).map((to, index) => `${ids[index]}>${to}`)))];
}

/** Leaves out the version and where it is stored, so adding the same data again changes nothing. */
function contentOf(pin: Pin | undefined): unknown {
  if (!pin) return null;
  const { train, test, target, idColumn } = pin.table;
  return [train.sha256, test?.sha256, target, idColumn, sorted(pin.dictionary)];
}

function under(parent: string, values: Values): [string, unknown][] {
  return Object.entries(values).map(([key, value]) => [`${parent}.${key}`, value]);
}

function sorted(values: Values): [string, unknown][] {
  return Object.entries(values).sort(([a], [b]) => (a < b ? -1 : 1));
}
