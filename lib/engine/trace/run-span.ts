import type { Storage } from "../../platform/platform.ts";
import { readBody } from "../../store/body.ts";
import { subjectOf } from "../../store/run-traits.ts";
import { summarySchema } from "../../store/summaries.ts";
import type { TraceProgress } from "../../store/traces.ts";
import { summarizeProtocolRun } from "../run/protocol-summary.ts";
import { readSpec } from "../run/spec.ts";
import { NO_CONTENT } from "./content.ts";
import { spanIdOf, type TracedRun } from "./context.ts";
import type { Attributes, Span } from "./otlp.ts";
import { type Tracing, totalAttributes } from "./tracing.ts";

/** `after` is that of a stretch. */
export function runSpanId(run: TracedRun, after: string | undefined): string {
  return spanIdOf(run, "run", after);
}

/** The first stretch goes under the caller's span, and the later ones under the first, so that the trace has one root. */
export async function runSpan(storage: Storage, tracing: Tracing, { usage, startMs }: TraceProgress): Promise<Span> {
  const { run, stretch, content } = tracing;
  const { after, until, status, code } = stretch;
  const isError = status === "failed" || status === "limit_reached";
  const message = run.stoppedAt === until ? run.error?.message : undefined;
  return {
    id: runSpanId(run, after),
    parentId: after === undefined ? run.callerSpan?.spanId : runSpanId(run, undefined),
    name: `invoke_workflow ${run.protocol}`,
    startMs: Math.min(startMs ?? Number.POSITIVE_INFINITY, Date.parse(after === undefined ? run.createdAt : until)),
    endMs: Date.parse(until),
    attributes: {
      "gen_ai.operation.name": "invoke_workflow",
      "gen_ai.workflow.name": run.protocol,
      "gen_ai.conversation.id": run.thread?.name,
      "consort.run.id": run.id,
      "consort.run.status": status,
      "consort.run.code": code,
      "consort.revision": run.revision || undefined,
      ...prefixed("consort.", Object.entries(subjectOf(run))),
      ...prefixed("consort.tag.", run.tags),
      ...totalAttributes(usage),
      ...(await inputAndAnswer(storage, tracing)),
    },
    error: isError ? { type: code ?? status, message: content.error(message) } : undefined,
  };
}

function prefixed(prefix: string, pairs: [string, string][]): Attributes {
  return Object.fromEntries(pairs.map(([name, value]) => [prefix + name, value]));
}

async function inputAndAnswer(storage: Storage, { run, stretch, protocol, content }: Tracing): Promise<Attributes> {
  if (!protocol || content === NO_CONTENT) return {};
  const { input } = await readSpec(storage, run.spec);
  const asked = content.input({ prompt: JSON.stringify(input), results: [] });
  if (stretch.status !== "completed" && stretch.status !== "awaiting_operator") return asked;
  // The first try may come before the summary is stored.
  const { output } = await (run.summary
    ? readBody(storage.blobs, run.summary, summarySchema)
    : summarizeProtocolRun(storage, run));
  return { ...asked, ...(output !== null && content.output({ text: output, finishReason: "stop" })) };
}
