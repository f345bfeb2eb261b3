import type { FakeCall, Reply } from "./fake-provider/index.ts";

/** 60 rows. `y` follows `x` but for one row in ten, and every seventh `x` is blank. */
export const COHORT = [
  "id,x,noise,y",
  ...Array.from(
    { length: 60 },
    (_, n) => `p${n},${n % 7 === 0 ? "" : n},${(n * 37) % 11},${n >= 30 !== (n % 10 === 3) ? "SICK" : "WELL"}`,
  ),
].join("\n");

export const SPLIT = { target: "y", idColumn: "id", split: { testSize: 0.3, seed: 1 } };

export const IMPUTE = "SELECT * REPLACE (coalesce(x, (SELECT avg(x) FROM train)) AS x) FROM input";

export const use = (name: string, given: object = {}) => ({ name, arguments: given });
export const transform = (sql: string, more: object = {}) => use("transform", { sql, ...more });
export const accept = (more: object = {}) => use("accept_stage", more);

/** Each agent makes its calls in one reply, and then answers with their results, a line each. */
export function working(calls: Record<string, object[]>) {
  return ({ system, messages, toolResults }: FakeCall): Reply =>
    messages.length === 1 && Object.hasOwn(calls, system)
      ? { toolCalls: calls[system] }
      : toolResults.map(({ text }) => text.replaceAll("\n", " ")).join("\n") || "Nothing to do.";
}

export function stagedNode(stage: string, more: object = {}) {
  return { datasets: ["cohort"], stage, ...more };
}
