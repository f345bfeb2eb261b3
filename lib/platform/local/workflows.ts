import { StateMachine, type StateMachineDefinition } from "aws-local-stepfunctions";
import { LRUCache } from "lru-cache";
import { MACHINES, type TaskFunction, tasksOf } from "../machines.ts";
import type { ExecutionStatus, Log, MachineName, Workflows } from "../platform.ts";
import { THROTTLED_TASK } from "../throttling.ts";

export type Invoke = (task: TaskFunction, payload: unknown) => Promise<unknown>;
export type LocalWorkflows = Workflows & { isBusy(): boolean; close(): Promise<void> };

type Execution = { abort(): void; ended: Promise<void> };

const PAYLOAD_LIMIT_BYTES = 256 * 1024;

// The interpreter needs this, and Node 20 lacks it.
if (!("withResolvers" in Promise)) {
  Object.assign(Promise, {
    withResolvers(): object {
      const resolvers = {};
      const promise = new Promise((resolve, reject) => Object.assign(resolvers, { resolve, reject }));
      return { promise, ...resolvers };
    },
  });
}

/** Runs the deployed definitions in this process. Executions die with it; housekeeping starts them again. */
export function localWorkflows(invoke: Invoke, log: Log): LocalWorkflows {
  const running = new Map<string, Execution>();
  const ended = new LRUCache<string, ExecutionStatus>({ max: 10_000 });
  const invocations = new Set<Promise<unknown>>();
  let closed = false;

  async function runTask(task: TaskFunction, payload: unknown): Promise<ReturnType<typeof JSON.parse>> {
    if (closed) throw new Error("The backend is shutting down");
    const invocation = invoke(task, payload);
    invocations.add(invocation);
    const result = JSON.stringify((await invocation.finally(() => invocations.delete(invocation))) ?? null);
    if (Buffer.byteLength(result) > PAYLOAD_LIMIT_BYTES) {
      throw Object.assign(new Error(`${task} returned more than 256 KiB`), { name: "States.DataLimitExceeded" });
    }
    return JSON.parse(result);
  }

  return {
    async start(machine: MachineName, name: string, input: object): Promise<boolean> {
      const id = `${machine}:${name}`;
      if (ended.has(id)) return false;
      if (closed || running.has(id)) return true;
      const definition = MACHINES[machine] as StateMachineDefinition;
      const taskResourceLocalHandlers = Object.fromEntries(
        tasksOf(definition).map(([state, task]) => [state, (payload: unknown) => runTask(task, payload)]),
      );
      const { abort, result } = new StateMachine(definition, { validationOptions: { noValidate: true } }).run(
        JSON.parse(JSON.stringify(input)),
        { overrides: { taskResourceLocalHandlers }, noThrowOnAbort: true },
      );
      const failed = (error: Error): ExecutionStatus => {
        log.error("An execution failed", { execution: id, error: String(error) });
        return error.cause instanceof Error && THROTTLED_TASK.includes(error.cause.name) ? "throttled" : "ended";
      };
      const settled = result
        .then((): ExecutionStatus => "ended", failed)
        .then((status) => {
          running.delete(id);
          ended.set(id, status);
        });
      running.set(id, { abort, ended: settled });
      return true;
    },

    async status(machine: MachineName, name: string): Promise<ExecutionStatus> {
      const id = `${machine}:${name}`;
      if (running.has(id)) return "running";
      return ended.get(id) ?? "missing";
    },

    isBusy: (): boolean => running.size > 0,

    async close(): Promise<void> {
      closed = true;
      for (const execution of running.values()) execution.abort();
      await Promise.allSettled([...[...running.values()].map((execution) => execution.ended), ...invocations]);
    },
  };
}
