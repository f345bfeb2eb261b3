import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { PersonRequest } from "../../client/requests.ts";
import {
  ApiError,
  allPages,
  api,
  isRefusal,
  POLL_MS,
  polling,
  queries,
  type Run,
  type Schemas,
  unwrap,
} from "../api.ts";
import { type Scope, useMe } from "../me.ts";
import { forget, formId, keep } from "../parts/kept.ts";
import { useWrite, type Write } from "../parts/write.ts";

export type RequestProps = { request: PersonRequest; onAnswered?(request: PersonRequest): void };

export function requestForm(id: string): string {
  return formId(`/inbox?request=${id}`, "request");
}

export function useRequest(id: string): UseQueryResult<PersonRequest> {
  return useQuery({
    queryKey: ["inbox", "request", id],
    queryFn: () => unwrap(api.GET("/v1/requests/{id}", { params: { path: { id } } })),
    refetchInterval: polling<PersonRequest>(({ state }) => state === "open" && POLL_MS.idle),
  });
}

/** Read again whenever the run's waiting changes, and polled while any is open. */
export function useRequestsOf(run: Run): PersonRequest[] {
  const waiting = Object.values(run.nodes).reduce((sum, node) => sum + (node.waiting ?? 0), 0);
  const { data = [] } = useQuery({
    queryKey: ["inbox", "run", run.id, run.status, run.stoppedAt, waiting],
    queryFn: () =>
      allPages((cursor) => unwrap(api.GET("/v1/requests", { params: { query: { run: run.id, cursor, limit: 100 } } }))),
    placeholderData: (before) => before,
    refetchInterval: polling<PersonRequest[]>((all) => all.some(({ state }) => state === "open") && POLL_MS.idle),
  });
  return data;
}

/** A question takes either scope. */
export function useAnswerScope({ kind }: PersonRequest): Scope {
  const { data: me } = useMe();
  return kind === "question" && !me?.scopes.includes("operator") ? "run" : "operator";
}

function isTooLate(error: unknown): boolean {
  return error instanceof ApiError && error.problem.status === 409;
}

/**
 * Sends what `compose` returns, or shows what it throws. The answer is kept as `sent` until it is known to stand, so if
 * someone else came first, or the reply is lost, `Overtaken` finds out.
 */
export function useAnswer({
  request: { id },
  onAnswered,
}: RequestProps): Write<() => Schemas["Answer"], PersonRequest> {
  const form = requestForm(id);
  const { data: me } = useMe();
  const answer = useWrite({
    async send(compose: () => Schemas["Answer"]): Promise<PersonRequest> {
      const body = compose();
      keep(form, { sent: JSON.stringify(body) });
      return unwrap(api.POST("/v1/requests/{id}/answer", { params: { path: { id } }, body }));
    },
    onSuccess(answered): void {
      if (answered.answeredBy?.id !== me?.id) return;
      forget(form);
      onAnswered?.(answered);
    },
    onError(error): void {
      if (isRefusal(error) && !isTooLate(error)) keep(form, { sent: undefined });
    },
    onSettled: () =>
      Promise.all(["inbox", "runs"].map((resource) => queries.invalidateQueries({ queryKey: [resource] }))),
  });
  return isTooLate(answer.error) ? { ...answer, error: null } : answer;
}
