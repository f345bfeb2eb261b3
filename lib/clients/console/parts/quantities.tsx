import type { ReactNode } from "react";
import { dollars } from "../../../experiment/report/numbers.ts";
import type { Run, Schemas } from "../api.ts";

const TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export function When({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {TIME.format(new Date(at))}
    </time>
  );
}

/** An unknown cost is never shown as $0. */
export function cost(usd: number | null): string {
  return usd === null ? "unknown" : dollars(usd);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString()} ${count === 1 ? noun : plural}`;
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function tokens({ inputTokens, outputTokens }: Schemas["Usage"]): string {
  return `${inputTokens.toLocaleString()} in, ${outputTokens.toLocaleString()} out`;
}

export function took({ createdAt, stoppedAt }: Run): string | undefined {
  return stoppedAt ? duration(Date.parse(stoppedAt) - Date.parse(createdAt)) : undefined;
}
