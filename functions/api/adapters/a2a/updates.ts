import { type Artifact, type StreamResponse, type Task, TaskState } from "@a2a-js/sdk";
import { answerDrafts } from "../../../../lib/service/conversation/draft.ts";
import { readStanding, type Standing } from "../../../../lib/service/conversation/standing.ts";
import { awaitChange, followWork } from "../../../../lib/service/conversation/waiting.ts";
import { answerArtifact, type Call, taskOf, taskStateOf } from "./task.ts";

function statusUpdate({ id: taskId, contextId, status, metadata }: Task): StreamResponse {
  return { payload: { $case: "statusUpdate", value: { taskId, contextId, status, metadata } } };
}

function artifactUpdate(task: Task, artifact: Artifact, { append = false, lastChunk = false }): StreamResponse {
  const value = { taskId: task.id, contextId: task.contextId, artifact, append, lastChunk, metadata: undefined };
  return { payload: { $case: "artifactUpdate", value } };
}

function* ending(task: Task, shown: string): Generator<StreamResponse> {
  const [answer] = task.artifacts;
  if (answer) yield artifactUpdate(task, answer, { lastChunk: true });
  else if (shown !== "") yield artifactUpdate(task, answerArtifact({ text: "", scripted: false }), {});
  yield statusUpdate(task);
}

/**
 * The task as it stands, and then what it does after `since`, until it stops or the time is up. An update that doesn't
 * append replaces the answer so far, and the last one always does, so a client ends with exactly the run's answer.
 */
export async function* updatesOf(
  call: Call,
  first: Standing,
  { since, isSubscription }: { since: number; isSubscription: boolean },
): AsyncGenerator<StreamResponse> {
  const { platform, patience, canStream } = call;
  const task = await taskOf(platform, first);
  yield { payload: { $case: "task", value: task } };
  // Someone other than the client may be the one to approve, and the client can only wait for that.
  const needsApproval = taskStateOf(first) === TaskState.TASK_STATE_AUTH_REQUIRED;
  if (isSubscription && needsApproval) await awaitChange(platform, first.run, patience);
  else if (first.state !== "working") return yield* ending(task, "");

  const draftAfter = answerDrafts();
  const begun = new Set<string>();
  let shown = "";
  for await (const event of followWork(platform, task.id, patience)) {
    const draft = draftAfter(event);
    if (Date.parse(event.at) < since) continue;
    if (event.type === "node.started" && !begun.has(event.node)) {
      begun.add(event.node);
      const status = { state: TaskState.TASK_STATE_WORKING, message: undefined, timestamp: event.at };
      yield statusUpdate({ ...task, status, metadata: { node: event.node } });
    }
    if (!canStream || !draft || draft.text === shown) continue;
    const append = shown !== "" && draft.text.startsWith(shown);
    yield artifactUpdate(task, answerArtifact({ ...draft, text: draft.text.slice(append ? shown.length : 0) }), {
      append,
    });
    shown = draft.text;
  }
  yield* ending(await taskOf(platform, await readStanding(platform, task.id)), shown);
}
