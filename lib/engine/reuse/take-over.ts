import { z } from "zod";
import { readBody, writeBody } from "../../store/body.ts";
import type { Dated, Entry } from "../../store/entries.ts";
import { copyFile } from "../../store/files.ts";
import { appendPage } from "../../store/journal.ts";
import type { Reuse } from "../../store/runs.ts";
import { readSpec } from "../run/spec.ts";
import { acceptedAsks } from "../strategy/conversation.ts";
import type { Transition } from "../strategy/cursor.ts";
import type { StepContext } from "../strategy/plan.ts";
import { placeOf } from "../strategy/turns.ts";
import type { Assignment } from "../turn/assignment.ts";
import { runTurn } from "../turn/run-turn.ts";
import { type Counterpart, counterpartOf } from "./counterpart.ts";
import { type Difference, firstDifference, REPLAY_DIFFERS } from "./difference.ts";
import { follows } from "./from.ts";
import { reusablePart } from "./reusable-part.ts";
import { type Segment, segmentsOf } from "./segments.ts";
import { planSlots } from "./slots.ts";
import { openSource, type Source } from "./source.ts";
import { stagingCalls } from "./staging-calls.ts";

/** Takes the turn over from the run's source if it can, and otherwise works on it. */
export async function takeTurn(step: StepContext, assignment: Assignment): Promise<Transition> {
  return (await takeOver(step, assignment)) ?? runTurn(step, assignment);
}

/** Undefined if the turn must be worked on, which it never is in a strict run. A script or a score has no assignment. */
export async function takeOver(step: StepContext, assignment?: Assignment): Promise<Transition | undefined> {
  const { platform, run, journal } = step;
  const { reuse } = run;
  if (!reuse) return undefined;
  for (;;) {
    const last = journal.entries.at(-1);
    if (last && !last.origin && !reuse.strict) return undefined;
    if (last?.type === "result") return { outcome: "done" };
    if (last?.type === "failure") return { outcome: last.code === REPLAY_DIFFERS ? "differs" : "failed" };
    if (last?.type === "waiting") return { outcome: "needs_answer" };
    const stop = await copyNextSegment(step, assignment, reuse);
    if (!stop) continue;
    if ("turn" in stop) return { outcome: "work", turn: stop.turn };
    if (!reuse.strict) return undefined;
    const message = `${journal.turn} ${stop.difference}`;
    await appendPage(platform, journal, [{ type: "failure", code: REPLAY_DIFFERS, message, round: run.round }]);
  }
}

/** Undefined once the journal has grown. `turn` is that of a peer, who must answer first. */
async function copyNextSegment(
  step: StepContext,
  assignment: Assignment | undefined,
  reuse: Reuse,
): Promise<Difference | { turn: string } | undefined> {
  const { platform, journal } = step;
  const source = await openSource(platform, reuse);
  if (!source) return deleted(reuse);
  const earlier = await counterpartOf(step, source);
  if (!earlier) return { difference: `did not run in ${source.id}` };
  const entries = await reusablePart(step, assignment, source, earlier);
  if ("difference" in entries) return entries;

  const conversation = assignment?.peers ? await source.progress.conversation(earlier.prefix) : [];
  // Every page so far is a segment, or the turn would have been worked on from there.
  const segment = segmentsOf(earlier.turn, entries, conversation)[journal.pages];
  if (!segment) return { difference: `went no further in ${source.id}` };
  const stop = (await answerDifference(assignment, segment)) ?? (await forcedAfresh(step, reuse));
  return stop ?? copySegment(step, reuse, source, earlier, segment);
}

function deleted({ run }: Reuse): Difference {
  return { difference: `can't be replayed, as ${run} has been deleted` };
}

/** Puts the question that opens a segment, as the turn itself would. */
async function answerDifference(
  assignment: Assignment | undefined,
  { question, entries: [before] }: Segment,
): Promise<Difference | { turn: string } | undefined> {
  if (!question || !assignment?.peers || before?.type !== "tool_result") return undefined;
  const now = await assignment.peers.ask(question);
  const name = `answer from ${question.peer}`;
  return "turn" in now ? now : firstDifference({ [name]: before.text }, { [name]: now.text });
}

async function forcedAfresh(
  { platform, run, journal, progress }: StepContext,
  { from }: Reuse,
): Promise<Difference | undefined> {
  if (from === undefined) return undefined;
  const { protocol } = await readSpec(platform, run.spec);
  const asked = protocol.strategy === "peer" ? acceptedAsks(await progress.conversation("")).map(({ to }) => to) : [];
  return follows(protocol, from, journal.turn, asked) ? { difference: `follows ${from}` } : undefined;
}

/** The slots change first, and remember it. So the page, which ends the matter, is never stored without its data. */
async function copySegment(
  step: StepContext,
  reuse: Reuse,
  source: Source,
  earlier: Counterpart,
  { entries }: Segment,
): Promise<Difference | undefined> {
  const { platform, journal, workspace } = step;
  const [opening] = entries;
  if (!opening) return { difference: `did not run in ${source.id}` };
  const { node } = placeOf(journal.turn);
  const isLive = !reuse.strict;
  const slots = await planSlots({
    workspace,
    source,
    node,
    id: `${journal.turn}/reused/${journal.pages}`,
    opening,
    calls: await stagingCalls(platform, earlier.entries, entries),
    needsFiles: { versions: isLive, scratch: isLive && mayWorkAgain(step) },
  });
  if ("difference" in slots) return slots;
  const copies = await Promise.all(entries.map((entry) => copyOf(step, entry)));
  const isConfirmed = (await source.isConfirmed(earlier.turn, entries.at(-1))) || undefined;
  // A deletion that began meanwhile may have hidden part of what was compared.
  if (!(await openSource(platform, reuse))) return deleted(reuse);
  await slots.apply();
  await appendPage(platform, journal, copies, {
    run: source.id,
    turn: earlier.turn,
    versions: slots.versions,
    span: opening.origin?.span ?? [opening.at, entries.at(-1)?.at || opening.at],
    isConfirmed,
  });
  return undefined;
}

/** Only the node that made a transform can build on it. A peer may be asked again, and a pass or an item may follow. */
function mayWorkAgain({ protocol, journal }: StepContext): boolean {
  return protocol.strategy === "peer" || journal.turn.includes(":");
}

/** The entry with nothing that points into the source. */
async function copyOf({ platform, run }: StepContext, { at: _at, origin: _origin, ...entry }: Dated): Promise<Entry> {
  if (entry.type === "failure") return { ...entry, round: run.round };
  if (entry.type !== "tool_result") return entry;
  // An export's run id is only a claim, and its images stayed behind.
  const source = run.reuse?.export ? undefined : run.reuse?.run;
  for (const { sha256 } of entry.images ?? [])
    if (source) await copyFile(platform, sha256, ["run", source], ["run", run.id]);
  if (!entry.whole) return entry;
  const { blobs } = platform;
  return {
    ...entry,
    whole: await writeBody(blobs, ["run", run.id], await readBody(blobs, entry.whole, z.string()), 0),
  };
}
