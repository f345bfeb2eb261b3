import { Task, TaskState } from "@a2a-js/sdk";
import { isObject } from "../../../../lib/base/json.ts";
import { requireProtocol } from "../../../../lib/protocol/catalog/stored-revision.ts";
import { type Standing, standingOf } from "../../../../lib/service/conversation/standing.ts";
import { runPosition } from "../../../../lib/store/run-lists.ts";
import { listRunCandidates, matchesFilter, type RunRecord } from "../../../../lib/store/runs.ts";
import { type Page, type Paging, page, RUN_POSITION } from "../../paging.ts";
import type { ListParams } from "./params.ts";
import { type Call, CONTEXT_TAG, contextOf, taskOf, taskStateOf, timestampOf } from "./task.ts";

/** Counting reads each run. */
const MAX_COUNTED = 1000;

export async function listTasks({ platform, protocol }: Call, params: ListParams): Promise<object> {
  await requireProtocol(platform, protocol);
  const { contextId, status, statusTimestampAfter, pageSize, pageToken, includeArtifacts } = params;
  const filter = { protocol, tags: [contextId === "" ? "via:a2a" : `${CONTEXT_TAG}:${contextId}`] };
  const isWanted = async (run: RunRecord): Promise<boolean> =>
    !run.deleting &&
    matchesFilter(run, filter) &&
    contextOf(run) !== "" &&
    (statusTimestampAfter === undefined || Date.parse(timestampOf(run)) >= Date.parse(statusTimestampAfter)) &&
    (status === TaskState.TASK_STATE_UNSPECIFIED || status === taskStateOf(await standingOf(platform, run)));
  const pageOf = <Item>(paging: Paging, view: (run: RunRecord) => Promise<Item>): Promise<Page<Item>> =>
    page(paging, {
      position: RUN_POSITION,
      positionOf: (run: RunRecord) => runPosition(run),
      after: (after) => listRunCandidates(platform, { ...filter, after, pageSize: paging.limit + 1, areTagsNew: true }),
      view: async (run) => ((await isWanted(run)) ? view(run) : undefined),
    });
  const show = async (standing: Standing): Promise<unknown> => {
    const task = await taskOf(platform, standing);
    const json = Task.toJSON(includeArtifacts ? task : { ...task, artifacts: [] });
    return includeArtifacts && isObject(json) ? { artifacts: [], ...json } : json;
  };

  const { items, nextCursor } = await pageOf({ limit: pageSize, cursor: pageToken }, async (run) =>
    show(await standingOf(platform, run)),
  );
  const isWhole = !pageToken && nextCursor === null;
  const counted = isWhole ? items : (await pageOf({ limit: MAX_COUNTED }, async ({ id }) => id)).items;
  // The SDK's encoder leaves out empty values, and the specification wants all four.
  return { tasks: items, nextPageToken: nextCursor ?? "", pageSize, totalSize: counted.length };
}
