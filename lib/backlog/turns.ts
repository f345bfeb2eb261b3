import type { Transition } from "../engine/strategy/cursor.ts";
import { type AgentTask, runAgentTurn, type TurnResult } from "./agent-turn.ts";
import type { BacklogStep } from "./context.ts";
import { runTurnOnRunner } from "./runner-turn.ts";

/** Works on the cursor's turn, here or on a runner, until it ends or needs the state machine. */
export function takeTurn(step: BacklogStep, assignment: AgentTask): Promise<TurnResult | Transition> {
  const { runner } = step.backlog;
  return runner ? runTurnOnRunner(step, runner, assignment) : runAgentTurn(step, assignment);
}
