import { z } from "zod";
import { clip } from "../../../base/phrases.ts";
import { redactError, redactText, secretsOf } from "../../model/redaction.ts";
import type { A2aConnection } from "../connection.ts";
import { asServerFailed } from "../failure.ts";
import type { Listing } from "../offer.ts";
import { reachAgent } from "./agent.ts";
import { ARGUMENT_MEANINGS, agentDescription, NOTHING_TO_SEND } from "./wording.ts";

export const AGENT_TOOL = "send_message";

/** A card may list hundreds of skills, and the description goes with every model call. */
const MAX_DESCRIPTION_CHARACTERS = 4000;

/** Models often send null or "" for an argument that they mean to leave out. */
function omissible<T extends z.ZodType>(schema: T): z.ZodType<z.output<T> | undefined> {
  return z.preprocess((value) => (value === null || value === "" ? undefined : value), schema.optional());
}

export const agentArgumentsSchema = z
  .strictObject({
    message: omissible(z.string()).optional().describe(ARGUMENT_MEANINGS.message),
    data: omissible(z.looseObject({})).optional().describe(ARGUMENT_MEANINGS.data),
    taskId: omissible(z.string()).optional().describe(ARGUMENT_MEANINGS.taskId),
    contextId: omissible(z.string()).optional().describe(ARGUMENT_MEANINGS.contextId),
  })
  .refine(({ message, data, taskId }) => (message ?? data ?? taskId) !== undefined, NOTHING_TO_SEND);
export type AgentArguments = z.infer<typeof agentArgumentsSchema>;

/** One tool for the whole agent: A2A has no way to address a skill. */
export async function listAgentTool(connection: A2aConnection, deadline: AbortSignal): Promise<Listing> {
  const secrets = secretsOf(connection);
  try {
    const { card } = await reachAgent(connection, deadline);
    const skills = card.skills.map(({ name, description }) => `${name}: ${description}`);
    const description = redactText(agentDescription(card.name, card.description, skills), secrets);
    const { $schema: _, ...inputSchema } = z.toJSONSchema(agentArgumentsSchema);
    // A repeated call follows the task that the first one started.
    const tool = { name: AGENT_TOOL, inputSchema, repeatable: true };
    return { type: "tools", tools: [{ ...tool, description: clip(description, MAX_DESCRIPTION_CHARACTERS) }] };
  } catch (error) {
    const { failure } = asServerFailed(deadline.aborted ? deadline.reason : error);
    return { ...failure, message: redactError(failure.message, secrets) };
  }
}
