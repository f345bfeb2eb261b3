import { Role, TaskState, taskStateFromJSON } from "@a2a-js/sdk";
import { z } from "zod";
import { isObject } from "../../../../lib/base/json.ts";
import { MAX_TAG_LENGTH } from "../../../../lib/engine/run/start.ts";

// The SDK's decoders make something of anything: a part that they don't know becomes an empty one, and an object in
// place of a text becomes "[object Object]". These schemas refuse such input, and say why.

/** As ProtoJSON reads a message: a field may have its name in the .proto, null is no value, and others are ignored. */
function protoMessage<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.infer<z.ZodObject<Shape>>> {
  const camelCase = (key: string): string => key.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  const normalise = (value: unknown): unknown =>
    isObject(value)
      ? Object.fromEntries(
          Object.entries(value).flatMap(([key, inner]) => (inner === null ? [] : [[camelCase(key), inner]])),
        )
      : value;
  return z.preprocess(normalise, z.object(shape));
}

const FROM_0_3 = "belongs to A2A 0.3, and this agent speaks 1.0";

const contextId = z.string().max(MAX_TAG_LENGTH).default("");
const wholeNumber = z.coerce.number<number>().int().min(0);

const partSchema = protoMessage({
  kind: z.never(FROM_0_3).optional(),
  text: z.string().optional(),
  raw: z.string().optional(),
  url: z.string().optional(),
  data: z.unknown().optional(),
  filename: z.string().optional(),
  mediaType: z.string().optional(),
}).refine(
  ({ text, raw, url, data }) => [text, raw, url, data].filter((content) => content !== undefined).length === 1,
  "must have exactly one of text, raw, url and data",
);
export type PartParams = z.infer<typeof partSchema>;

export const sendSchema = protoMessage({
  message: protoMessage({
    kind: z.never(FROM_0_3).optional(),
    messageId: z.string().min(1),
    contextId,
    taskId: z.string().default(""),
    role: z.literal(["ROLE_USER", Role.ROLE_USER], "must be ROLE_USER"),
    parts: z.array(partSchema).min(1),
  }),
  configuration: protoMessage({
    returnImmediately: z.boolean().optional(),
    taskPushNotificationConfig: z.unknown().optional(),
    historyLength: wholeNumber.optional(),
  }).optional(),
});
export type SendParams = z.infer<typeof sendSchema>;

export const taskSchema = protoMessage({ id: z.string().min(1), historyLength: wholeNumber.optional() });

export const listSchema = protoMessage({
  contextId,
  status: z
    .union([z.string(), z.number()])
    .default(TaskState.TASK_STATE_UNSPECIFIED)
    .transform(taskStateFromJSON)
    .refine((state) => state !== TaskState.UNRECOGNIZED, "must be a state such as TASK_STATE_WORKING"),
  pageSize: wholeNumber.min(1).max(100).default(50),
  pageToken: z.string().max(400).optional(),
  historyLength: wholeNumber.optional(),
  statusTimestampAfter: z.iso.datetime({ offset: true }).optional(),
  includeArtifacts: z.union([z.boolean(), z.stringbool()]).default(false),
});
export type ListParams = z.infer<typeof listSchema>;
