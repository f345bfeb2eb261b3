import { type AGUIEvent, EventType, PROTOCOL_VERSION, type RunAgentInput } from "@ag-ui/core";
import type { RunPlatform } from "../../../../lib/engine/run/kind.ts";
import { summaryOf } from "../../../../lib/engine/run/summary.ts";
import { answerDrafts, replyOf } from "../../../../lib/service/conversation/draft.ts";
import { hasFailed, readStanding, type Standing } from "../../../../lib/service/conversation/standing.ts";
import { followWork, type Patience } from "../../../../lib/service/conversation/waiting.ts";
import { causeOf } from "../../../../lib/service/conversation/wording.ts";
import type { RunEvent } from "../../../../lib/service/stream/schema.ts";
import type { Subject } from "./input.ts";
import { interruptsOf } from "./interrupts.ts";
import { Transcript } from "./transcript.ts";

type Exchange = {
  platform: RunPlatform;
  input: RunAgentInput;
  patience: Patience;
  /** False where the reply is buffered, and a draft would only arrive together with what replaces it. */
  showsDrafts: boolean;
};

/** What the client has been sent in this exchange. */
type Told = { transcript: Transcript; steps: Set<string>; callOfRequest: Map<string, string>; until: number };

const answerId = (runId: string): string => `${runId}:answer`;

const callPrefix = (runId: string): string => `${runId}/`;

function* toolEvents({ transcript, callOfRequest }: Told, runId: string, event: RunEvent): Generator<AGUIEvent> {
  if (!("callId" in event) || !event.callId) return;
  const id = `${callPrefix(runId)}${event.callId}`;
  if (event.type === "tool.called") yield* transcript.call(id, event.name, event.arguments);
  if (event.type === "tool.finished") yield* transcript.result(id, event.result, event.isError);
  if (event.type === "request.opened" && transcript.hasCall(id)) callOfRequest.set(event.request, id);
}

/** A step is a turn. One that a request interrupted starts again with its next event. */
function* startStep({ steps }: Told, event: RunEvent): Generator<AGUIEvent> {
  if (event.turn === null || steps.has(event.turn)) return;
  if (event.type === "node.finished" && event.status === "skipped") return;
  steps.add(event.turn);
  yield { type: EventType.STEP_STARTED, stepName: event.turn };
}

function* finishSteps({ steps }: Told, turns: string[]): Generator<AGUIEvent> {
  for (const stepName of turns) if (steps.delete(stepName)) yield { type: EventType.STEP_FINISHED, stepName };
}

async function* eventsOfRun(
  exchange: Exchange,
  told: Told,
  { id, since }: Subject,
): AsyncGenerator<AGUIEvent, Standing> {
  const { platform, patience, showsDrafts } = exchange;
  const draftAfter = answerDrafts();
  told.until = since;
  for await (const event of followWork(platform, id, patience)) {
    const [at, draft] = [Date.parse(event.at), draftAfter(event)];
    told.until = Math.max(told.until, at + 1);
    if (at >= since) yield* startStep(told, event);
    if (at >= since && draft && showsDrafts) yield* told.transcript.write(answerId(id), draft);
    yield* toolEvents(told, id, event);
    if (event.type === "node.finished" && event.turn !== null) yield* finishSteps(told, [event.turn]);
  }
  const standing = await readStanding(platform, id);
  const { state, run } = standing;
  if (state === "ended") yield* told.transcript.abandonCalls(callPrefix(id));
  if (state !== "working") {
    const reply = state === "ended" ? replyOf(await summaryOf(platform, run)) : { text: "", scripted: false };
    yield* told.transcript.write(answerId(id), reply);
  }
  yield* told.transcript.endText();
  yield* finishSteps(told, [...told.steps]);
  return standing;
}

async function lastEvent({ platform, input }: Exchange, told: Told, standing: Standing): Promise<AGUIEvent> {
  const { run } = standing;
  const { output, fields, usage, scripted, parks } = await summaryOf(platform, run);
  const metadata = { run: run.id, status: run.status, scripted };
  const finished = { type: EventType.RUN_FINISHED, threadId: input.threadId, runId: input.runId, metadata } as const;
  if (standing.state !== "ended") {
    const interrupts = await interruptsOf(platform, standing, told.callOfRequest, told.until);
    return { ...finished, outcome: { type: "interrupt", interrupts } };
  }
  if (run.status === "cancelled") return { ...finished, outcome: { type: "cancelled" } };
  if (hasFailed(run)) {
    return { type: EventType.RUN_ERROR, message: causeOf(run), code: run.error?.code, metadata };
  }
  return { ...finished, outcome: { type: "success" }, result: { ...metadata, output, fields, usage, parks } };
}

/** One AG-UI run: what these runs do until the last of them stops, or the time is up. */
export async function* eventsOf(exchange: Exchange, subjects: Subject[]): AsyncGenerator<AGUIEvent> {
  const { threadId, runId, messages } = exchange.input;
  const told: Told = { transcript: new Transcript(messages), steps: new Set(), callOfRequest: new Map(), until: 0 };
  const metadata = { run: subjects.at(-1)?.id };
  yield { type: EventType.RUN_STARTED, threadId, runId, protocolVersion: PROTOCOL_VERSION, metadata };
  for (const subject of subjects) {
    const standing = yield* eventsOfRun(exchange, told, subject);
    if (subject === subjects.at(-1)) yield await lastEvent(exchange, told, standing);
  }
}
