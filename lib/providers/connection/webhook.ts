import { z } from "zod";
import { nameSchema } from "../../base/names.ts";
import { type Event, eventTypeSchema } from "../../store/events.ts";
import { baseUrl, secretsShape } from "../model/connection.ts";

const secret = z
  .string()
  .trim()
  .refine(isSigningKey, "must be base64, with or without whsec_ before it; `openssl rand -base64 32` makes one")
  .describe("Signs every request, and is never shown again. Required, unless the stored one is kept");

function filterList<T extends z.ZodType>(item: T): z.ZodOptional<z.ZodArray<T>> {
  return z.array(item).min(1, "must not be empty; to filter nothing, leave it out").optional();
}

export const webhookFilterSchema = z.object({
  events: filterList(eventTypeSchema).describe("Only events of these types"),
  protocols: filterList(nameSchema).describe("Only events of these protocols, or of `backlogs`"),
  backlogs: filterList(nameSchema).describe("Only events of these backlogs, or of `protocols`"),
});
export type WebhookFilter = z.infer<typeof webhookFilterSchema>;

export const webhookConnectionSchema = z
  .strictObject({
    type: z.literal("webhook"),
    url: baseUrl.optional().describe("Where events are posted"),
    baseUrl: baseUrl.optional().describe("Another name for `url`"),
    secret: secret.optional(),
    headers: secretsShape.headers,
    ...webhookFilterSchema.shape,
  })
  .refine(({ url, baseUrl }) => (url ?? baseUrl) !== undefined, { path: ["url"], error: "is required" })
  .refine(({ url, baseUrl }) => !url || !baseUrl || url === baseUrl, {
    path: ["baseUrl"],
    error: "is another name for url; give only one",
  });

export function matchesFilter({ events, protocols, backlogs }: WebhookFilter, { type, data }: Event): boolean {
  if (events && !events.includes(type)) return false;
  if (!protocols && !backlogs) return true;
  const isAmong = (names: string[] = [], name = ""): boolean => names.includes(name);
  return isAmong(protocols, data.protocol) || isAmong(backlogs, data.backlog);
}

/** Checks by round trip: Node's decoder skips invalid base64, which a receiver's library would reject. */
function isSigningKey(text: string): boolean {
  const key = text.replace(/^whsec_/, "");
  return key !== "" && Buffer.from(key, "base64").toString("base64") === key;
}
