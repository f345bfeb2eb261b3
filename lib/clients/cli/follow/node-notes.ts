import pMap from "p-map";
import { isObject, valueAt } from "../../../base/json.ts";
import type { Run } from "../../client/index.ts";
import type { Session } from "../backend/session.ts";
import type { NodeNotes } from "../text/run.ts";

const CONCURRENT_READS = 8;

/** Reads a node again only when it has changed. A note that can't be read is left out, and holds nothing up. */
export function notesReader(session: Session): (run: Run) => Promise<NodeNotes> {
  const known = new Map<string, string | undefined>();
  let declared: Record<string, unknown> | undefined;

  async function read({ id, nodes }: Run): Promise<NodeNotes> {
    if (!declared) {
      const spec = await session.request((client) => client.GET("/v1/runs/{id}/spec", { params: { path: { id } } }));
      declared = isObject(spec.protocol.nodes) ? spec.protocol.nodes : {};
    }
    const hasBranches = Object.values(declared).some((node) => valueAt(node, ["when"]));
    const noted = Object.entries(nodes).filter(([node, { status, items }]) =>
      status === "skipped"
        ? hasBranches
        : status !== "pending" && !items && valueAt(declared, [node, "type"]) === "protocol",
    );
    const noteOf = async ([node, { status, passes }]: (typeof noted)[number]): Promise<[string, string]> => {
      const key = `${node} ${status} ${passes}`;
      if (!known.has(key)) {
        const params = { path: { id, node } };
        const found = await session.request((client) => client.GET("/v1/runs/{id}/nodes/{node}", { params }));
        known.set(key, found.skipReason ?? (found.childRun && `child run ${found.childRun}`));
      }
      return [node, known.get(key) ?? ""];
    };
    return new Map(await pMap(noted, noteOf, { concurrency: CONCURRENT_READS }));
  }

  return async (run: Run): Promise<NodeNotes> => (run.backlog ? new Map() : read(run).catch(() => new Map()));
}
