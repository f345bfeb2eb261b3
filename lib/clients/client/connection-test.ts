import type { components } from "./schema.ts";

type Schemas = components["schemas"];
type CheckName = Schemas["CheckName"];
type Check = Schemas["ConnectionCheck"];

export const CHECK_NAMES: readonly CheckName[] = ["plain", "tool", "structured"];

/** What passing each check proves. */
export const CHECK_MEANINGS: Record<CheckName, string> = {
  plain: "The model answers",
  tool: "It calls a tool, and uses the result",
  structured: "It answers in JSON that fits a schema",
};

export type ConnectionTest = {
  passed: boolean;
  scripted: boolean;
  checks: Check[];
  skipped: CheckName[];
  /** The warnings of all checks, without duplicates. */
  warnings: Schemas["CheckFinding"][];
  /** Null if any call's cost is unknown. */
  costUsd: number | null;
};

/** Runs the checks in order, one request each, and stops at a failure that the rest would only repeat. */
export async function testConnection(run: (check: CheckName) => Promise<Check>): Promise<ConnectionTest> {
  const checks: Check[] = [];
  for (const name of CHECK_NAMES) {
    const check = await run(name);
    checks.push(check);
    if (check.skipRest) break;
  }
  const warnings = checks.flatMap((check) => check.warnings);
  const costs = checks.map(({ usage }) => usage.costUsd).filter((cost) => cost !== null);
  const total = Number(costs.reduce((sum, cost) => sum + cost, 0).toFixed(12));
  return {
    passed: checks.every((check) => check.passed),
    scripted: checks.some((check) => check.scripted),
    checks,
    skipped: CHECK_NAMES.slice(checks.length),
    warnings: [...new Map(warnings.map((warning) => [warning.message, warning])).values()],
    costUsd: costs.length < checks.length ? null : total,
  };
}
