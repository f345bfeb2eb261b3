import { type UseMutationOptions, type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import { isRefusal, isUnreachable } from "../api.ts";

const NO_REPLY = "No reply came from Consort, so it is not known whether this was done.";

type Options<Request, Reply> = Pick<
  UseMutationOptions<Reply, Error, Request>,
  "onSuccess" | "onError" | "onSettled"
> & {
  send(request: Request): Promise<Reply>;
  /** The state that the outcome describes, such as a run's status. When it changes, the outcome is cleared. */
  about?: unknown;
};

export type Write<Request, Reply> = Pick<
  UseMutationResult<Reply, Error, Request>,
  "isPending" | "isSuccess" | "error" | "data" | "variables" | "submittedAt"
> & {
  /** Does nothing while an earlier request is in flight. Resolves to undefined unless it succeeds. */
  send(request: Request): Promise<Reply | undefined>;
};

/** Every request that changes something, or costs money, goes through this. */
export function useWrite<Request, Reply>({
  send,
  about,
  ...callbacks
}: Options<Request, Reply>): Write<Request, Reply> {
  const mutation = useMutation({
    ...callbacks,
    mutationFn: (request: Request) =>
      send(request).catch((error: unknown) => Promise.reject(isUnreachable(error) ? new Error(NO_REPLY) : error)),
  });
  const { isPending, isSuccess, isError, error, data, variables, submittedAt, reset } = mutation;
  // `isPending` changes only at the next render, too late to stop a second submit.
  const isInFlight = useRef(false);

  // An answer describes the state after it. Silence describes the state before, since a change shows what happened.
  const state = JSON.stringify(about);
  const described = useRef(state);
  const describe = useEffectEvent(() => {
    described.current = state;
  });
  const isAnswered = isSuccess || isRefusal(error);
  useLayoutEffect(() => {
    if (isAnswered) describe();
  }, [isAnswered, submittedAt]);
  useLayoutEffect(() => {
    if ((isSuccess || isError) && described.current !== state) reset();
  }, [isSuccess, isError, state, reset]);

  async function sendAlone(request: Request): Promise<Reply | undefined> {
    if (isInFlight.current) return undefined;
    isInFlight.current = true;
    described.current = state;
    // A failure is reported through `error`.
    const reply = await mutation.mutateAsync(request).catch(() => undefined);
    isInFlight.current = false;
    return reply;
  }

  return { send: sendAlone, isPending, isSuccess, error, data, variables, submittedAt };
}
