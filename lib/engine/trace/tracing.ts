import type { Protocol } from "../../protocol/schema.ts";
import { isMeasured } from "../../store/run-traits.ts";
import type { RunRecord } from "../../store/runs.ts";
import type { Stretch } from "../../store/traces.ts";
import type { Usage } from "../../store/usage.ts";
import type { Content } from "./content.ts";
import type { Attributes } from "./otlp.ts";

/** What the spans of one stretch are made from, beside the journals. */
export type Tracing = {
  run: RunRecord;
  stretch: Stretch;
  /** Not every kind of run has one. */
  protocol: Protocol | undefined;
  content: Content;
  /** The provider behind a connection, as the GenAI conventions name it. */
  providerOf(connection: string): string;
};

/** Whether no stretch can follow. Of cancelled runs, only a measured one is ever continued. */
export function isCancelledForGood({ run, stretch }: Tracing): boolean {
  return stretch.status === "cancelled" && !isMeasured(run);
}

/** A reply that is stored just after a cancel is billed, so it is traced too. */
export function isWrittenBy(tracing: Tracing, { at }: { at: string }): boolean {
  return at <= tracing.stretch.until || isCancelledForGood(tracing);
}

export function isInStretch(tracing: Tracing, page: { at: string }): boolean {
  return page.at > (tracing.stretch.after ?? "") && isWrittenBy(tracing, page);
}

export function costOf({ costUsd }: Usage): { double: number } | undefined {
  return costUsd === null ? undefined : { double: costUsd };
}

/** Not under `gen_ai.usage`, which backends add up over a trace's spans. */
export function totalAttributes(usage: Usage): Attributes {
  return {
    "consort.total.model_calls": usage.modelCalls,
    "consort.total.input_tokens": usage.inputTokens,
    "consort.total.output_tokens": usage.outputTokens,
    "consort.total.cost_usd": costOf(usage),
  };
}
