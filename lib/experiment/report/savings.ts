import { counted, dollars } from "./numbers.ts";

export type Savings = {
  saved?: { calls: number; costUsd: number | null };
  stoppedEarly?: { savedRuns: number; savedUsd: number | null; looks: number };
};

/** What a sweep saved by sharing turns and by stopping early. */
export function savingsSentences({ saved, stoppedEarly }: Savings): string[] {
  const sentences: string[] = [];
  if (saved && saved.calls > 0) {
    const cost = saved.costUsd === null ? "" : ` and ${dollars(saved.costUsd)}`;
    sentences.push(`Sharing saved ${counted(saved.calls, "call")}${cost}.`);
  }
  if (stoppedEarly) {
    const { savedRuns, savedUsd, looks } = stoppedEarly;
    const cost = savedUsd === null ? "" : ` and about ${dollars(savedUsd)}`;
    sentences.push(`The answer was known at look ${looks}. Stopping there saved ${counted(savedRuns, "run")}${cost}.`);
  }
  return sentences;
}
