import { FAN_OUT_STEPS, fanOut, MAX_STEPS } from "../../lib/engine/strategy/cursor.ts";
import { numbered } from "../support/protocols.ts";
import type { Definition, State } from "./deployed.ts";

const EXECUTION_EVENTS = 2;
const TASK_EVENTS = 5;
const RETRY_EVENTS = 3;
const DEFAULT_RETRIES = 3;
const PLAIN_STATES = new Set(["Choice", "Pass", "Wait", "Succeed", "Fail"]);

const MAP_EVENTS = 4;
const MAX_WORKERS = 100;

/** The worst over every number of workers. An iteration adds two events, as an execution does. */
function eventsOfMap(processor: Definition): number {
  const workerCounts = Array.from({ length: MAX_WORKERS }, (_, index) => index + 1);
  const worstOf = (count: number) =>
    count * worstHistory(processor, MAX_STEPS - fanOut(numbered(count), 1).fanOut.steps);
  return MAP_EVENTS + Math.max(...workerCounts.map(worstOf));
}

const mapEvents = new WeakMap<Definition, number>();

function eventsOf({ Type, Retry = [], ItemProcessor }: State): number {
  if (ItemProcessor) {
    if (!mapEvents.has(ItemProcessor)) mapEvents.set(ItemProcessor, eventsOfMap(ItemProcessor));
    return mapEvents.get(ItemProcessor);
  }
  if (PLAIN_STATES.has(Type)) return 2;
  if (Type !== "Task") throw new Error(`The history of a ${Type} state is not modelled yet`);
  // Each retrier counts its own attempts.
  return Retry.reduce((events, { MaxAttempts = DEFAULT_RETRIES }) => events + MaxAttempts * RETRY_EVENTS, TASK_EVENTS);
}

/**
 * The most events that an execution can record, over every path through the definition. A task that succeeds takes a
 * step, and a caught one doesn't. After `maxSteps` the cursor says "handover", which leads to each Choice's default.
 */
export function worstHistory({ StartAt, States }: Definition, maxSteps: number): number {
  const worst = new Map<string, number>();

  function from(name: string | undefined, steps: number): number {
    if (name === undefined) return 0;
    const state = States[name];
    if (!state) throw new Error(`There is no state ${name}`);
    // The cursor says "handover", and not "fan_out", unless the workers' steps are left.
    if (state.Type === "Map" && steps + FAN_OUT_STEPS >= maxSteps) return 0;
    const place = `${steps} ${name}`;
    const known = worst.get(place);
    if (known !== undefined) return known;

    // To come back here without having taken a step is to loop for ever.
    worst.set(place, Number.POSITIVE_INFINITY);
    const branches = [...(state.Catch ?? []), ...(steps < maxSteps ? (state.Choices ?? []) : [])];
    const stepsAfter = Math.min(steps + ({ Task: 1, Map: FAN_OUT_STEPS }[state.Type] ?? 0), maxSteps);
    const rest = [from(state.Next ?? state.Default, stepsAfter), ...branches.map(({ Next }) => from(Next, steps))];
    const events = eventsOf(state) + Math.max(...rest);
    worst.set(place, events);
    return events;
  }

  // From the last step back, so that the recursion stays shallow.
  for (let steps = maxSteps; steps > 0; steps--) from(StartAt, steps);
  return EXECUTION_EVENTS + from(StartAt, 0);
}
