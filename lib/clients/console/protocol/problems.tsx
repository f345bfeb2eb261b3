import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import type { Schemas } from "../api.ts";
import { Badge } from "../parts/badges.tsx";
import { counted } from "../parts/quantities.tsx";
import { Failure } from "../parts/states.tsx";
import type { Checked } from "./queries.ts";

type Props = { query: UseQueryResult<Checked>; onJump(problem: Schemas["Fault"]): void };

export function Problems({ query, onJump }: Props): ReactNode {
  const { problems = [], warnings = [] } = query.data ?? {};
  const rows = (problems: Schemas["Fault"][], tone: string): ReactNode =>
    problems.map((problem) => (
      <li key={`${problem.line} ${problem.column} ${problem.path} ${problem.message}`}>
        <button type="button" className={tone} onClick={() => onJump(problem)}>
          <span className="place">{`Line ${problem.line ?? 1}`}</span>{" "}
          <span>
            {problem.path && <code>{problem.path}: </code>}
            {problem.message}
          </span>
        </button>
      </li>
    ));
  return (
    <section className="problems" aria-label="Problems">
      {query.error ? (
        <Failure error={query.error} retry={() => query.refetch()} />
      ) : (
        <p role="status" className="row">
          {!query.data && <Badge>Checking…</Badge>}
          {query.data && problems.length === 0 && <Badge tone="good">No problems</Badge>}
          {problems.length > 0 && <Badge tone="bad">{counted(problems.length, "problem")}</Badge>}
          {warnings.length > 0 && <Badge tone="warn">{counted(warnings.length, "warning")}</Badge>}
          {problems.length > 0 && <small className="muted">to fix before you run or publish</small>}
        </p>
      )}
      <ul>
        {rows(problems, "bad")}
        {rows(warnings, "warn")}
      </ul>
    </section>
  );
}
