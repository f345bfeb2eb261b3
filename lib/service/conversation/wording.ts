import type { z } from "zod";
import { visibleJson } from "../../protocol/answer-text.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { requestSchema } from "../view/request.ts";

// What the other side of a conversation is told about a run that has no plain answer for it.

type Request = z.infer<typeof requestSchema>;

export const SCRIPTED = "Scripted: replies came from a rules file, not from a model.";

export function causeOf({ error, status }: RunRecord): string {
  return error ? `${error.node ? `${error.node}: ` : ""}${error.message}` : `The run is ${status}`;
}

export function promptOf({ tool, question, arguments: given }: Request): string {
  return tool === null ? (question ?? "") : `Approve a call of ${tool} with ${visibleJson(given)}?`;
}
