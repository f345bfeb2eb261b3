import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ListTasksRequest, type Message, SendMessageRequest, type Task } from "@a2a-js/sdk";
import type { Client } from "@a2a-js/sdk/client";
import { A2A_ERROR_CODE, isJsonRpcError } from "@a2a-js/sdk/errors";
import { parseWith } from "../../../base/problem.ts";
import { redactError, redactText, secretsOf } from "../../model/redaction.ts";
import { type A2aConnection, timeoutSecondsOf } from "../connection.ts";
import { asServerFailed, refused, ServerFailed, wasRejected } from "../failure.ts";
import { errorResult, resultOf, type ToolRequest, type ToolResult } from "../result.ts";
import { badArguments, noSuchTool, notRun, outcomeUnknown } from "../wording.ts";
import { reachAgent } from "./agent.ts";
import { AGENT_TOOL, type AgentArguments, agentArgumentsSchema } from "./offer.ts";
import { hasEnded, type Reading, readMessage, readTask, readUnfinished } from "./reply.ts";
import { agentRefused, lostTouch } from "./wording.ts";

/** A quick task costs a few requests, and a long one a request every two seconds. */
const FIRST_POLL_MS = 50;
const MAX_POLL_MS = 2000;
/** How long an agent may still show the question that it has just been given the answer to. */
const STALE_MS = 5000;
const SEARCHED_TASKS = 50;
const CANCEL_MS = 2000;

/** Remembers how far one call has got, for a repeat of it. A2A lets an agent take a repeated message for a new one. */
export type TaskKeeper = {
  /** Notes that the message is about to go. Gives what an earlier try noted, if there was one. */
  begin(): Promise<{ taskId?: string } | undefined>;
  keep(taskId: string, hasEnded: boolean): Promise<void>;
};

export type AgentResult = ToolResult & Pick<Reading, "isUnfinished" | "hint">;

/** The agent's failure, as opposed to the keeper's. */
class CallFailed extends Error {
  constructor(
    readonly failed: ServerFailed,
    readonly wording: (cause: string) => string,
  ) {
    super();
  }
}

/** Sends the message, and follows its task until that ends or needs input. Only the keeper's own errors are thrown. */
export async function callAgent(
  connection: A2aConnection,
  request: ToolRequest,
  deadline: AbortSignal,
  keeper?: TaskKeeper,
): Promise<AgentResult> {
  if (request.tool !== AGENT_TOOL) return errorResult(notRun(noSuchTool(request.tool)));
  const given = parseWith(agentArgumentsSchema, request.arguments);
  if (!given.ok) return errorResult(notRun(badArguments(given.problems)));
  const secrets = secretsOf(connection);
  try {
    const { text, isError, ...more } = await converse(connection, request, given.value, deadline, keeper);
    return { ...resultOf(redactText(text, secrets), isError), ...more };
  } catch (error) {
    if (!(error instanceof CallFailed)) throw error;
    const { message, failure, status } = error.failed;
    const isDown = failure.type === "transient" && status !== 500 && !deadline.aborted;
    return errorResult(error.wording(redactError(message, secrets)), isDown && request.repeatable);
  }
}

async function converse(
  connection: A2aConnection,
  { idempotencyKey: messageId, trace }: ToolRequest,
  given: AgentArguments,
  deadline: AbortSignal,
  keeper: TaskKeeper | undefined,
): Promise<Reading> {
  const failAs = (wording: (cause: string) => string) => (error: unknown) => {
    const failed = classify(deadline.aborted ? deadline.reason : error);
    throw new CallFailed(failed, wording === outcomeUnknown && wasRejected(failed) ? notRun : wording);
  };
  const earlier = await keeper?.begin();
  const unsent = failAs(earlier ? outcomeUnknown : notRun);
  const { client } = await reachAgent({ ...connection, headers: { ...connection.headers, ...trace } }, deadline).catch(
    unsent,
  );
  const knownId = earlier?.taskId ?? given.taskId;
  const known = knownId ? await client.getTask({ tenant: "", id: knownId }).catch(unsent) : undefined;

  const isOnlyWaiting = given.message === undefined && given.data === undefined;
  let task = earlier?.taskId || isOnlyWaiting ? known : earlier && (await findTask(client, messageId, given.taskId));
  let answered: Task | undefined;
  if (!task) {
    const reply = await send(client, messageId, given)
      // A model that is told of a lost reply may well send a new message.
      .catch(
        async (error: unknown) =>
          (!wasRejected(classify(error)) && (await findTask(client, messageId, given.taskId))) || Promise.reject(error),
      )
      .catch(failAs(outcomeUnknown));
    if ("messageId" in reply) return readMessage(reply);
    [task, answered] = [reply, known];
  }
  const { id } = task;
  await keeper?.keep(id, hasEnded(task));
  const last = await follow(client, task, answered, deadline).catch(failAs((cause) => lostTouch(id, cause)));
  if (last !== task && hasEnded(last)) await keeper?.keep(id, true);
  return readTask(last) ?? readUnfinished(last, timeoutSecondsOf(connection));
}

function send(client: Client, messageId: string, given: AgentArguments): Promise<Message | Task> {
  const { message: text, data, taskId, contextId } = given;
  const parts = [...(text === undefined ? [] : [{ text }]), ...(data === undefined ? [] : [{ data }])];
  const message = { messageId, role: "ROLE_USER", parts, taskId, contextId };
  return client.sendMessage(SendMessageRequest.fromJSON({ message, configuration: { returnImmediately: true } }));
}

/** The task that already has the message, if the reply to it was lost. An agent need not list its tasks. */
async function findTask(client: Client, messageId: string, id: string | undefined): Promise<Task | undefined> {
  const request = { pageSize: SEARCHED_TASKS, historyLength: SEARCHED_TASKS, includeArtifacts: true };
  const reading = id
    ? Promise.all([client.getTask({ tenant: "", id })])
    : client.listTasks(ListTasksRequest.fromJSON(request)).then(({ tasks }) => tasks);
  const tasks = await reading.catch(() => []);
  return tasks.find(({ history }) => history.some((message) => message.messageId === messageId));
}

/** Polls, through any outage, until the task has something to say or the time is up. `answered` is the task before its answer. */
async function follow(client: Client, first: Task, answered: Task | undefined, deadline: AbortSignal): Promise<Task> {
  const staleUntil = Date.now() + STALE_MS;
  const isStale = ({ status }: Task): boolean =>
    answered !== undefined && Date.now() < staleUntil && isDeepStrictEqual(status, answered.status);
  let task = first;
  for (let ms = FIRST_POLL_MS; !readTask(task) || isStale(task); ms = Math.min(ms * 1.5, MAX_POLL_MS)) {
    try {
      await sleep(ms, undefined, { signal: deadline });
      task = await client.getTask({ tenant: "", id: first.id, historyLength: 0 });
    } catch (error) {
      if (deadline.aborted) return isStale(task) ? { ...task, status: undefined } : task;
      if (classify(error).failure.type !== "transient") throw error;
    }
  }
  return task;
}

/** Never fails: the task may have ended, and an agent need not let one be cancelled. */
export async function cancelAgentTask(connection: A2aConnection, id: string): Promise<void> {
  await reachAgent(connection, AbortSignal.timeout(CANCEL_MS))
    .then(({ client }) => client.cancelTask({ tenant: "", id, metadata: undefined }))
    .catch(() => {});
}

/** JSON-RPC sends its errors under a 200. */
function classify(error: unknown): ServerFailed {
  if (!isJsonRpcError(error)) return asServerFailed(error);
  const message = agentRefused(error.message);
  return error.envelopeCode === A2A_ERROR_CODE.INTERNAL_ERROR
    ? new ServerFailed({ type: "transient", message }, 500)
    : new ServerFailed(refused(message), 400);
}
