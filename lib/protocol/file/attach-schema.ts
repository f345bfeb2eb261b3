import { z } from "zod";

/** The most images that every provider takes in one message. */
const MAX_ATTACHMENTS = 20;

export const attachSchema = z
  .array(z.string().regex(/^input\.[\w-]{1,64}$/, "must be input.<name>, such as input.invoice"))
  .max(MAX_ATTACHMENTS)
  .refine((sources) => new Set(sources).size === sources.length, "must not list an input twice");

export function attachedInputs(attach: string[] = []): string[] {
  return attach.map((source) => source.slice("input.".length));
}
