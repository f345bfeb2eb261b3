import type { Schemas } from "../../client/index.ts";
import { isObject, valueAt } from "../../protocol/json.ts";
import { nameSchema } from "../../protocol/schema.ts";
import type { Fault } from "../failure.ts";
import { forApiToJudge, readDocumentFile } from "./document-file.ts";

export type ProtocolFile = {
  /** For the URL. A file without a valid name gets a stand-in, so that the API can list all its faults. */
  name: string;
  document: Schemas["Protocol"];
  /** Adds the place in the file, or the flag, that a fault is about. */
  locate(fault: Fault): Fault;
};

export async function readProtocolFile(path: string, model?: string): Promise<ProtocolFile> {
  const { value, locate } = await readDocumentFile(path);
  return {
    name: nameSchema.catch("unnamed").parse(valueAt(value, ["name"])),
    document: forApiToJudge(model === undefined ? value : withModel(value, model)),
    locate: (fault: Fault): Fault =>
      model !== undefined && fault.path === "model" ? { ...fault, flag: "--model" } : locate(fault),
  };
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
