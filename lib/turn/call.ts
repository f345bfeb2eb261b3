import { LRUCache } from "lru-cache";
import { resolveConnection } from "../connection/registry.ts";
import type { Connection } from "../connection/schema.ts";
import { callModel } from "../model/call.ts";
import type { Platform } from "../platform/platform.ts";
import { type Agent, splitModel } from "../protocol/agent.ts";
import type { EntryOf } from "../store/entries.ts";
import type { RunRecord } from "../store/runs.ts";
import type { Call } from "./decide.ts";
import { backoffMs, MAX_CALL_MS } from "./retry.ts";

type Fault = EntryOf<"fault">;

// Per execution, so a run that starts or resumes after a key was replaced never meets the old one.
const connections = new LRUCache<string, Connection>({ max: 256, ttl: 30_000 });

async function connectionFor(platform: Platform, run: RunRecord, name: string): Promise<Connection | string> {
  const key = `${run.id} ${run.createdAt} ${run.epoch} ${name}`;
  const connection = connections.get(key) ?? (await resolveConnection(platform, name));
  if (typeof connection !== "string" && !connections.has(key)) connections.set(key, connection);
  return connection;
}

/** Makes one model call, and gives the entry that records it; or nothing, if `stopped` cut it short. */
export async function makeCall(
  platform: Platform,
  run: RunRecord,
  agent: Agent,
  { prompt, tries, timeLeftMs }: Call,
  stopped: AbortSignal,
): Promise<EntryOf<"reply"> | Fault | undefined> {
  const started = performance.now();
  const durationMs = (): number => Math.round(performance.now() - started);
  const fault = (kind: Fault["kind"], code: string, message: string, waitMs: number = 0): Fault => {
    platform.log.warn("A model call gave no reply", { runId: run.id, node: agent.id, model: prompt.model, code });
    platform.measure({ ModelFaults: 1 });
    return { type: "fault", kind, code, message, epoch: run.epoch, durationMs: durationMs(), waitMs };
  };

  const { connection: name, model } = splitModel(prompt.model);
  const connection = await connectionFor(platform, run, name);
  if (typeof connection === "string") return fault("blocked", "connection_unusable", connection);

  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort(), Math.min(timeLeftMs, MAX_CALL_MS));
  const settings = (prompt.role === "critic" && agent.critic?.settings) || agent.settings;
  const outcome = await callModel(
    connection,
    { model, system: prompt.system, messages: [{ role: "user", text: prompt.prompt }], settings },
    AbortSignal.any([stopped, deadline.signal]),
  ).finally(() => clearTimeout(timer));

  switch (outcome.type) {
    case "reply": {
      const { text, finishReason, usage } = outcome;
      platform.measure({
        ModelCalls: 1,
        ModelLatencyMs: durationMs(),
        InputTokens: usage.inputTokens,
        OutputTokens: usage.outputTokens,
        CostUsd: usage.costUsd ?? undefined,
      });
      const scripted = connection.type === "scripted";
      return { type: "reply", text, finishReason, usage, scripted, durationMs: durationMs() };
    }
    case "transient": {
      const waitMs = backoffMs(tries + 1, outcome.retryAfterSeconds, Math.random());
      return fault("transient", "provider_unavailable", `${prompt.model}: ${outcome.message}`, waitMs);
    }
    case "blocked":
      return fault("blocked", outcome.code, `${prompt.model}: ${outcome.message}`);
    case "refused":
      return fault("final", outcome.code, `${prompt.model}: ${outcome.message}`);
    case "aborted": {
      if (stopped.aborted) return undefined;
      const limit =
        timeLeftMs < MAX_CALL_MS ? `timeoutSeconds (${agent.timeoutSeconds})` : "the 14 minutes a call may take";
      return fault("final", "timeout", `${prompt.model} did not answer within ${limit}`);
    }
  }
}
