import { isObject, valueAt } from "../../../base/json.ts";
import { nameSchema } from "../../../base/names.ts";
import type { Schemas } from "../../client/index.ts";
import { type LocatedProblem, usageFailure } from "../failure.ts";
import { isBacklog } from "./backlog-file.ts";
import { type DocumentFile, forApiToJudge, readDocumentFile } from "./document-file.ts";

export type ProtocolFile = {
  /** For the URL. A file without a valid name gets a stand-in, so that the API can list all its faults. */
  name: string;
  document: Schemas["Protocol"];
  /** Adds the place in the file, or the flag, that a fault is about. */
  locate(fault: LocatedProblem): LocatedProblem;
};

export async function readProtocolFile(path: string, model?: string): Promise<ProtocolFile> {
  const file = await readDocumentFile(path);
  if (isBacklog(file.value))
    throw usageFailure(`${path} is a backlog; use backlog run, backlog put or backlog preview`);
  return protocolIn(file, model);
}

/** An `experiment:` key is for `consort sweep`, and no part of the protocol. */
export function protocolIn({ value: whole, locate }: DocumentFile, model?: string): ProtocolFile {
  const value = withoutExperiment(whole);
  return {
    name: nameSchema.catch("unnamed").parse(valueAt(value, ["name"])),
    document: forApiToJudge(model === undefined ? value : withModel(value, model)),
    locate: (fault: LocatedProblem): LocatedProblem =>
      model !== undefined && fault.path === "model" ? { ...fault, flag: "--model" } : locate(fault),
  };
}

function withoutExperiment(document: unknown): unknown {
  if (!isObject(document)) return document;
  const { experiment: _experiment, ...protocol } = document;
  return protocol;
}

/** Leaves one model in the whole document, so that a dry run can't reach a real provider. */
export function withModel(document: unknown, model: string): unknown {
  if (!isObject(document)) return document;
  if (!isObject(document.nodes)) return { ...document, model };
  const nodes = Object.entries(document.nodes).map(([id, node]) => [id, withoutModels(node)]);
  return { ...document, model, nodes: Object.fromEntries(nodes) };
}

function withoutModels(agent: unknown): unknown {
  if (!isObject(agent)) return agent;
  const { model: _model, ...rest } = agent;
  return "critic" in rest ? { ...rest, critic: withoutModels(rest.critic) } : rest;
}
