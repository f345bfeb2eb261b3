import type { Move } from "../engine/strategy/cursor.ts";
import { type AgentTask, type TurnReport, workAgentTurn } from "./agent-turn.ts";
import { workRunnerTurn } from "./runner-turn.ts";
import type { BacklogStep } from "./workplace.ts";

/** Works on the cursor's turn, here or on a runner, until it ends or needs the state machine. */
export function takeTurn(step: BacklogStep, assigned: AgentTask): Promise<TurnReport | Move> {
  const { runner } = step.backlog;
  return runner ? workRunnerTurn(step, runner, assigned) : workAgentTurn(step, assigned);
}
