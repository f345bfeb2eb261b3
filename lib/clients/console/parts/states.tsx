import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { ApiError, isUnreachable } from "../api.ts";
import { useIsPreparing } from "../preparing.ts";

export function Loading(): ReactNode {
  return (
    <p role="status" className="loading">
      {useIsPreparing() ? "The answer is still being prepared, and will appear by itself…" : "Loading…"}
    </p>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

function messageOf(error: unknown): string {
  if (isUnreachable(error)) return "Consort could not be reached. Is it still running?";
  return error instanceof Error ? error.message : String(error);
}

export function Failure({ error, retry }: { error: unknown; retry?: () => void }): ReactNode {
  const problems = (error instanceof ApiError && error.problem.errors) || [];
  return (
    <div role="alert" className="notice bad">
      {problems.length > 1 ? (
        <ul>
          {problems.map(({ path, message }) => (
            <li key={`${path} ${message}`}>{path ? `${path}: ${message}` : message}</li>
          ))}
        </ul>
      ) : (
        <span>{messageOf(error)}</span>
      )}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </div>
  );
}

type Query<T> = Pick<UseQueryResult<T>, "data" | "error"> & { errorUpdateCount?: number; refetch(): unknown };

/** A query's data, or its loading or error state. If a refresh fails, the last data stays visible. */
export function Loaded<T>({ query, children }: { query: Query<T>; children(data: T): ReactNode }): ReactNode {
  const { data } = query;
  const [last, setLast] = useState(query.error);
  if (query.error && query.error !== last) setLast(query.error);
  // A query without data forgets its error while it tries again, which would make the alert blink at each poll.
  const error = query.error ?? (data === undefined && query.errorUpdateCount ? last : null);
  return (
    <>
      {error && <Failure error={error} retry={() => query.refetch()} />}
      {data === undefined ? !error && <Loading /> : children(data)}
    </>
  );
}
