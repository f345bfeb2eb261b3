import { isObject } from "../../../base/json.ts";
import { nameSchema } from "../../../base/names.ts";
import type { Schemas } from "../../client/index.ts";
import { invalid, type LocatedProblem, usageFailure } from "../failure.ts";
import { type DocumentFile, forApiToJudge, readDocumentFile } from "./document-file.ts";

export type BacklogFile = {
  /** For the URL. A file without a valid name gets a stand-in, so that the API can list all its faults. */
  name: string;
  document: Schemas["BacklogFile"];
  locate(fault: LocatedProblem): LocatedProblem;
};

const ROLES = ["dev", "review", "triage"];
const OWN_KEYS = [...ROLES, "stories", "verify", "operator", "onBlocked", "commitMessage"];

export function isBacklog(document: unknown): boolean {
  return isObject(document) && !("nodes" in document) && OWN_KEYS.some((key) => key in document);
}

export async function readBacklogFile(path: string, model?: string): Promise<BacklogFile> {
  const file = await readDocumentFile(path);
  if (isObject(file.value) && "nodes" in file.value && !("stories" in file.value)) {
    throw usageFailure(`${path} is a protocol, not a backlog; leave "backlog" out of the command`);
  }
  return backlogIn(file, model);
}

export function backlogIn({ value, locate }: DocumentFile, model?: string): BacklogFile {
  if (!isObject(value)) throw invalid([locate({ path: "", message: "must be an object, with a name and stories" })]);
  return {
    name: nameSchema.catch("unnamed").parse(value.name),
    // The API would give a nameless backlog the stand-in for its name.
    document: forApiToJudge({ name: "", ...(model === undefined ? value : withModel(value, model)) }),
    locate(fault: LocatedProblem): LocatedProblem {
      if (model !== undefined && fault.path === "model") return { ...fault, flag: "--model" };
      return locate(fault.path === "name" && !("name" in value) ? { ...fault, message: "is required" } : fault);
    },
  };
}

/** Leaves one model in the whole document, so that a dry run can't reach a real provider. */
function withModel(document: Record<string, unknown>, model: string): Record<string, unknown> {
  const entries = Object.entries(document).map(([key, value]) => {
    if (!ROLES.includes(key) || !isObject(value)) return [key, value];
    const { model: _model, ...agent } = value;
    return [key, agent];
  });
  return { ...Object.fromEntries(entries), model };
}
