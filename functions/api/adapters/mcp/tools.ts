import type { ListToolsResult, Tool } from "@modelcontextprotocol/server";
import { z } from "zod";
import { nameSchema } from "../../../../lib/base/names.ts";
import { clip } from "../../../../lib/base/phrases.ts";
import { Refusal } from "../../../../lib/base/refusal.ts";
import type { Platform } from "../../../../lib/platform/platform.ts";
import { agentNodes } from "../../../../lib/protocol/agent.ts";
import { loadRevision } from "../../../../lib/protocol/catalog/revisions.ts";
import { withDescendants } from "../../../../lib/protocol/children.ts";
import type { Input, Shape } from "../../../../lib/protocol/fields.ts";
import { resultFieldsOf } from "../../../../lib/protocol/outputs.ts";
import type { JsonSchema } from "../../../../lib/protocol/prompt/response-schema.ts";
import type { Protocol } from "../../../../lib/protocol/schema.ts";
import { mayWait } from "../../../../lib/protocol/waiting.ts";
import { listProtocolRecords, type ProtocolRecord } from "../../../../lib/store/protocols.ts";
import { NewerFormatError } from "../../../../lib/store/record.ts";
import { NAME_POSITION, page } from "../../paging.ts";
import { OWN_TOOLS } from "./own-tools.ts";
import { GET_RUN, outcomeSchema } from "./result.ts";

const PAGE_SIZE = 100;
const MAX_DESCRIPTION = 1000;

const objectSchema = z.looseObject({
  type: z.literal("object"),
  properties: z.record(z.string(), z.json()).optional(),
  required: z.array(z.string()).optional(),
});

function jsonSchemaOf(schema: z.ZodType): z.infer<typeof objectSchema> {
  // As input, so that objects stay open: a client checks results against a schema that it may have kept for long.
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: "input" });
  return objectSchema.parse(rest);
}

const OUTCOME = jsonSchemaOf(outcomeSchema);
const THREAD = {
  type: "string",
  pattern: z.toJSONSchema(nameSchema).pattern,
  description:
    "A conversation's name. Calls with the same one see the earlier messages and answers. " +
    "Make up a unique one for each new conversation",
};

/** The argument that names a thread, for a protocol that reads one. It gives way to an input of the same name. */
export function threadArgument(protocol: Protocol): string | undefined {
  if (!withDescendants(protocol).some((each) => agentNodes(each).some(([, node]) => node.history))) return undefined;
  let name = "thread";
  while (Object.hasOwn(protocol.inputs, name)) name = `_${name}`;
  return name;
}

/** The types that need more than their name. */
const INPUT_TYPES = new Map<string, JsonSchema & { description?: string }>([
  // Some providers refuse a tool with an array that has no `items`.
  ["array", { type: "array", items: {} }],
  // MCP has no way to pass a file to a tool, and a model can't write out a PDF.
  [
    "file",
    {
      type: "string",
      description:
        "The id, file_…, of a file that has been uploaded with Consort's POST /v1/files. " +
        "It is not a path, a URL or the content. If you have no id, ask the user for one",
    },
  ],
]);

function inputSchemaOf({ type, enum: values, description: own, default: fallback }: Input): JsonSchema {
  const ofType = INPUT_TYPES.get(type);
  const description = [own, ofType?.description].filter(Boolean).join(". ");
  return {
    ...(ofType ?? { type }),
    ...(values && { enum: values }),
    ...(description && { description }),
    ...(fallback !== undefined && fallback !== null && { default: fallback }),
  };
}

/**
 * A client throws away a result that doesn't fit, so this allows all that a run can give: null anywhere, for a skipped
 * node or a failed item, and anything for an open object, which is how a field of varying shape is declared.
 */
function resultSchemaOf({ type, enum: values, description, properties, items }: Shape): JsonSchema {
  const inner = Object.entries(properties ?? {}).map(([name, field]) => [name, resultSchemaOf(field)]);
  return {
    ...((type !== "object" || properties) && { type: [type, "null"] }),
    ...(properties && { properties: Object.fromEntries(inner) }),
    ...(items && { items: resultSchemaOf(items) }),
    ...(values && { enum: [...values, null] }),
    ...(description && { description }),
  };
}

function descriptionOf(protocol: Protocol): string {
  const steps = Object.entries(protocol.nodes).map(([id, { description }]) =>
    description ? `${id} (${description})` : id,
  );
  return [
    `Runs the team "${protocol.name}", and gives its answer.`,
    `Its steps: ${clip(steps.join(", "), MAX_DESCRIPTION)}.`,
    ...(mayWait(protocol) ? ["It may stop to ask a person."] : []),
    `Each call starts a new run; to go on with one, call ${GET_RUN}.`,
  ].join(" ");
}

function toolOf(protocol: Protocol): Tool {
  const inputs = Object.entries(protocol.inputs);
  const thread = threadArgument(protocol);
  const fields = resultSchemaOf({ type: "object", properties: resultFieldsOf(protocol) });
  return {
    name: protocol.name,
    description: descriptionOf(protocol),
    inputSchema: objectSchema.parse({
      type: "object",
      properties: {
        ...Object.fromEntries(inputs.map(([name, input]) => [name, inputSchemaOf(input)])),
        ...(thread && { [thread]: THREAD }),
      },
      required: inputs.filter(([, input]) => input.default === undefined).map(([name]) => name),
      additionalProperties: false,
    }),
    outputSchema: { ...OUTCOME, properties: { ...OUTCOME.properties, fields } },
  };
}

async function liveTool(platform: Platform, { name, live }: ProtocolRecord): Promise<Tool | undefined> {
  if (live === undefined) return undefined;
  try {
    return toolOf((await loadRevision(platform, name, live)).protocol);
  } catch (error) {
    // One that has just been deleted, or that a later release published, mustn't hide the others.
    if (error instanceof Refusal || error instanceof NewerFormatError) return undefined;
    throw error;
  }
}

export async function listTools(platform: Platform, cursor: string | undefined): Promise<ListToolsResult> {
  const { items, nextCursor } = await page(
    { limit: PAGE_SIZE, cursor },
    {
      position: NAME_POSITION,
      positionOf: (record: ProtocolRecord) => record.name,
      after: (name) => listProtocolRecords(platform, name),
      view: (record) => liveTool(platform, record),
    },
  );
  const own = [...OWN_TOOLS].map(([name, { description, annotations, input }]) => ({
    name,
    description,
    annotations,
    inputSchema: jsonSchemaOf(input),
    outputSchema: OUTCOME,
  }));
  return { tools: cursor ? items : [...own, ...items], ...(nextCursor && { nextCursor }) };
}
