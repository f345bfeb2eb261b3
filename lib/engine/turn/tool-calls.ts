import { argumentsChanged } from "../../protocol/prompt/people-wording.ts";
import { OUTCOME_UNKNOWN, resultCut, toolError } from "../../protocol/prompt/wording.ts";
import { isToolConnection } from "../../providers/connection/schema.ts";
import { callTool, type SessionKeeper } from "../../providers/tool/call.ts";
import { programKey, programRefusal } from "../../providers/tool/programs.ts";
import { writeBody } from "../../store/body.ts";
import { sha256 } from "../../store/hash.ts";
import { leaseRenewedAt, renewLease } from "../../store/leases.ts";
import { isMeasured } from "../../store/run-traits.ts";
import { toolTraceHeaders } from "../trace/context.ts";
import type { FileResult, TurnOutcome } from "./assignment.ts";
import { connectionFor, recordFault, type TurnContext, withDeadline } from "./context.ts";
import type { Attempt } from "./decision.ts";
import { withHeartbeat } from "./heartbeat.ts";
import { storePaidWork } from "./paid-work.ts";
import { backoffMs, MAX_CALL_MS } from "./retry.ts";
import { withImages } from "./tool-images.ts";
import { type BuiltInUse, type CallPosition, errorResult, type Question, type ToolUse } from "./tool-plan.ts";
import { sessionKeeper, taskKeeper } from "./tool-sessions.ts";

const MAX_RESULT_BYTES = 50 * 1024;

/** A task that hasn't renewed its lease for this long is presumed dead. */
const LEASE_MS = 10_000;
const RENEW_LEASE_MS = 3000;

/** A call that found its server down, and has no result. It `isBlocked` if this backend may not run its program. */
type Outage = { index: number; message: string; durationMs: number; isBlocked?: boolean };

/** Makes the calls in parallel, and journals each result as it arrives. */
export async function useTools(
  context: TurnContext,
  { uses, tries, timeLeftMs }: Attempt & { uses: ToolUse[] },
): Promise<undefined> {
  const { platform, run, journal } = context;
  const renew = async (): Promise<void> => {
    if (uses.some((use) => !use.source.repeatable)) await renewLease(platform, run.id, journal.turn);
  };
  const keepers = new Map<string, SessionKeeper>();
  // One call's failure to be stored must not abandon the others halfway.
  const settled = await withHeartbeat(platform, RENEW_LEASE_MS, renew, () =>
    Promise.allSettled(uses.map((use) => useTool(context, use, timeLeftMs, keepers))),
  );
  for (const result of settled) if (result.status === "rejected") throw result.reason;

  const outages = settled.flatMap((result) => (result.status === "fulfilled" && result.value) || []);
  const [first] = outages;
  if (!first) return;
  await recordFault(context, {
    ...(first.isBlocked
      ? { kind: "blocked", code: "connection_unusable" }
      : { kind: "transient", code: "tool_server_unavailable", waitMs: backoffMs(tries + 1, undefined, Math.random()) }),
    message: first.message,
    durationMs: first.durationMs,
    retriedCalls: outages.map(({ index }) => index),
  });
}

async function useTool(
  context: TurnContext,
  use: ToolUse,
  timeLeftMs: number,
  keepers: Map<string, SessionKeeper>,
): Promise<Outage | undefined> {
  const { platform, run, journal, agent, record } = context;
  const { connection: name, tool, repeatable } = use.source;
  const connection = await connectionFor(context, name, isToolConnection);
  if (typeof connection === "string") return void (await record(errorResult(use, toolError(connection))));
  const refusal = programRefusal(platform, connection);
  if (refusal) return { index: use.index, message: `${name}: It ${refusal}`, durationMs: 0, isBlocked: true };
  const isProgram = programKey(platform, connection) !== undefined;
  // A tool node's one call has no earlier state to lose with its program.
  if (connection.type === "mcp" && !(isProgram && context.direct) && !keepers.has(name))
    keepers.set(name, sessionKeeper(context, name, connection, use.reply));

  const idempotencyKey = sha256(`${run.id} ${run.createdAt} ${journal.turn} ${use.reply} ${use.index}`).slice(0, 32);
  const trace = toolTraceHeaders(run, journal.turn, use);
  const call = { tool, repeatable, arguments: use.arguments, idempotencyKey, runId: run.id, node: agent.id, trace };
  // A program seldom lasts as long as a wait for approval. Refusing the call would only have the model ask again, for ever.
  const outlivesSession = use.isApproved && isProgram;
  const task = connection.type === "a2a" ? taskKeeper(context, name, connection, idempotencyKey) : undefined;
  const { outcome, durationMs } = await withDeadline(context, Math.min(timeLeftMs, MAX_CALL_MS), (signal) =>
    callTool(platform, connection, { ...call, outlivesSession }, signal, { session: keepers.get(name), task }),
  );
  if (outcome.type === "aborted") {
    if (!context.stopped.aborted) await record({ ...errorResult(use, OUTCOME_UNKNOWN), durationMs });
    return undefined;
  }
  // A model is usually told of the outage, and copes. In a measured run, that would be scored as its own work.
  if (outcome.isOutage && (isMeasured(run) || context.direct))
    return { index: use.index, message: `${name}: ${outcome.text}`, durationMs };

  // A tool node has no model to answer an agent's question, or to wait longer.
  const isError = outcome.isError || (context.direct !== undefined && outcome.isUnfinished === true);
  const hinted = outcome.hint ? `${outcome.text}\n\n${outcome.hint}` : outcome.text;
  const said = context.direct ? outcome.text : isError ? toolError(outcome.text) : hinted;
  const text = use.isEdited && !context.direct ? `${argumentsChanged(use.arguments)}\n\n${said}` : said;
  await storePaidWork(context, async () =>
    storeResult(context, use, await withImages(context, { text, isError, durationMs }, outcome.images)),
  );
  return undefined;
}

/** The model reads the start of an oversized result, and the run keeps all of it. */
export async function storeResult(
  { platform, run, record, direct }: TurnContext,
  { reply, index }: CallPosition,
  { text, ...facts }: FileResult & { durationMs: number },
): Promise<void> {
  const result = { type: "tool_result", reply, index, ...facts } as const;
  const bytes = Buffer.from(text);
  if (direct || bytes.length <= MAX_RESULT_BYTES) return record({ ...result, text });
  // As a stream, the decoder holds back a character that the cut has split.
  const shown = new TextDecoder().decode(bytes.subarray(0, MAX_RESULT_BYTES), { stream: true });
  const whole = await writeBody(platform.blobs, ["run", run.id], text, 0);
  return record({ ...result, text: `${shown}\n${resultCut(Buffer.byteLength(shown), bytes.length)}`, whole });
}

/** A duplicate task may still be making these calls. If it is dead, nobody can know how they ended. */
export async function awaitOwner(
  { platform, run, journal, record }: TurnContext,
  uses: CallPosition[],
  claimedAt: number,
): Promise<TurnOutcome | undefined> {
  const aliveAt = Math.max(claimedAt, await leaseRenewedAt(platform, run.id, journal.turn));
  if (Date.now() - aliveAt < LEASE_MS) return { outcome: "wait", waitSeconds: 1 };
  for (const use of uses) await record(errorResult(use, OUTCOME_UNKNOWN));
  return undefined;
}

export async function askPeer({ peers, record }: TurnContext, question: Question): Promise<TurnOutcome | undefined> {
  if (!peers) throw new Error("A turn without peers has an ask tool");
  const reply = await peers.ask(question);
  if ("turn" in reply) return { outcome: "work", turn: reply.turn };
  await record({ type: "tool_result", reply: question.reply, index: question.index, ...reply, durationMs: 0 });
  return undefined;
}

export async function useFileTool(context: TurnContext, use: BuiltInUse): Promise<undefined> {
  if (!context.files) throw new Error("A turn without files has a file tool");
  const started = performance.now();
  const result = await context.files.use(use, context.journal.entries);
  await storeResult(context, use, { ...result, durationMs: Math.round(performance.now() - started) });
}
