import { readFinish } from "../engine/park/finish.ts";
import type { Transition } from "../engine/strategy/cursor.ts";
import { appendEvent, type CheckResult } from "../store/stories.ts";
import { readTree } from "../store/trees.ts";
import { draftOf, lastEvent } from "./attempt.ts";
import type { Progress, StoryStep } from "./context.ts";
import { finishRefused, NOTHING_CHANGED } from "./prompt/wording.ts";
import { awaitStoryJob, type Repository } from "./runner-jobs.ts";
import { checksOf } from "./schema.ts";
import { mayPark } from "./spec.ts";
import { changesBetween } from "./tree.ts";
import { checkTree } from "./tree-checks.ts";

/** What is wrong with a claim, whatever the checks say. A park need not have changed anything. */
export function claimProblem(claim: unknown, mayBeParked: boolean, hasChanges: boolean): string | undefined {
  const finish = readFinish(claim, mayBeParked);
  if (typeof finish === "string") return finishRefused(finish);
  return finish.status === "done" && !hasChanges ? NOTHING_CHANGED : undefined;
}

/** The gate that every commit passes, parked or not. It trusts nothing that an agent said. */
export async function verifyStory(step: StoryStep): Promise<Progress> {
  const { platform, run, backlog, pass } = step;
  const found = backlog.runner ? await inspectWorktree(step, backlog.runner) : await inspectDraft(step);
  if ("outcome" in found) return found;
  const { checks, changed, runner } = found;
  const fault = claimProblem(lastEvent(pass, "reported").finish, mayPark(backlog, run), changed);
  return appendEvent(platform, pass, run.id, { type: "verified", checks, fault, runner });
}

type Inspection = { checks: CheckResult[]; changed: boolean; runner?: string };

async function inspectDraft({ platform, backlog, story, pass }: StoryStep): Promise<Inspection> {
  const base = await readTree(platform, lastEvent(pass, "started").base);
  const draft = await readTree(platform, draftOf(pass));
  const checks = await checkTree(platform, backlog.name, draft, checksOf(backlog, story));
  return { checks, changed: changesBetween(base, draft).length > 0 };
}

async function inspectWorktree(step: StoryStep, repository: Repository): Promise<Inspection | Transition> {
  const checks = checksOf(step.backlog, step.story);
  const awaited = await awaitStoryJob(step, repository, step.pass, "verify", (place) => ({
    type: "verify",
    ...place,
    checks,
  }));
  return "outcome" in awaited ? awaited : { ...awaited.report, runner: awaited.runner };
}
