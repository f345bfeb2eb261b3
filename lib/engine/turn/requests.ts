import { answerByRule } from "../../protocol/answers.ts";
import { answerSchema } from "../../store/asks.ts";
import { readBody } from "../../store/body.ts";
import type { Entry } from "../../store/entries.ts";
import { getRequestRecords, requestId } from "../../store/requests.ts";
import { openRequest } from "../request/open.ts";
import type { TurnOutcome } from "./assignment.ts";
import type { TurnContext } from "./context.ts";
import type { Asking, Awaited } from "./request-plan.ts";

const BY_RULE = "the experiment's rule";

/** Opens the requests, and then journals them. In an experiment a rule answers at once, and the inbox sees nothing. */
export async function makeRequests(context: TurnContext, asks: Asking[]): Promise<undefined> {
  const { platform, run, journal, agent, answers } = context;
  const entries: Entry[] = [];
  for (const { ask, ...position } of asks) {
    const id = requestId(run.id, run.createdAt, journal.turn, position.reply, position.index);
    entries.push({ type: "request", ...position, id, ask });
    if (answers)
      entries.push({ type: "response", ...position, answer: answerByRule(answers, agent.id, ask), by: BY_RULE });
    else
      await openRequest(platform, run, {
        id,
        node: agent.id,
        turn: journal.turn,
        ask,
        expiresSeconds: agent.expiresSeconds,
      });
  }
  await context.record(...entries);
}

/** Journals the answers that have come. If none has, the turn stops until one does. */
export async function collectAnswers(
  { platform, journal, record }: TurnContext,
  awaited: Awaited[],
): Promise<TurnOutcome | undefined> {
  const ids = awaited.map(({ id }) => id);
  const requests = await getRequestRecords(platform, ids);
  const responses: Entry[] = [];
  for (const [at, { reply, index }] of awaited.entries()) {
    const request = requests[at];
    if (request?.state === "open") continue;
    const answer =
      request?.answer === undefined ? undefined : await readBody(platform.blobs, request.answer, answerSchema);
    responses.push({ type: "response", reply, index, answer, by: request?.answeredBy?.name });
  }
  if (responses.length > 0) return void (await record(...responses));
  if (journal.entries.at(-1)?.type === "waiting") return { outcome: "needs_answer" };
  return void (await record({ type: "waiting", requests: ids }));
}
