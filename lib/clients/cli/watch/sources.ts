import pMap from "p-map";
import { protocolSchema, storedProtocolSchema } from "../../../protocol/schema.ts";
import type { Run } from "../../client/index.ts";
import type { Session } from "../backend/session.ts";
import { unlessMissing } from "../failure.ts";
import { readRun } from "../follow/watcher.ts";
import type { Source } from "../reuse-source.ts";
import type { Version } from "../run-file.ts";
import { isActive } from "../text/run.ts";
import { bestSource, type Earlier, hasOwnWork } from "./best-source.ts";

const CONCURRENT_READS = 8;

/** What a watch can reuse: its last whole run, or else what `--reuse` named, and the runs since. */
export class Sources {
  private whole: Source | undefined;
  private unfinished: Run[] = [];

  constructor(
    private readonly session: Session,
    given: Source | undefined,
  ) {
    this.whole = given;
  }

  add(run: Run): void {
    const { id, status, failedNodes = [] } = run;
    const isWhole = (status === "completed" || status === "awaiting_operator") && failedNodes.length === 0;
    if (isWhole) this.whole = { run: id };
    const useful = this.unfinished.filter(({ nodes }) => Object.values(nodes).some(hasOwnWork));
    this.unfinished = isWhole ? [] : [...useful, run];
  }

  /** Reads the runs again, since another command may have resumed or deleted one. */
  async choose({ file, input }: Version, revision: number): Promise<Source | undefined> {
    const { whole, unfinished } = this;
    const ids = [...(whole && "run" in whole ? [whole.run] : []), ...unfinished.map(({ id }) => id)];
    const found = await pMap(ids, (id) => unlessMissing(this.read(id)), { concurrency: CONCURRENT_READS });
    const runs = found.filter((run) => run !== undefined);
    const params = { path: { name: file.name, revision } };
    const published = await this.session.retry((client) =>
      client.GET("/v1/protocols/{name}/revisions/{revision}", { params }),
    );
    // A newer backend may know keys that this version doesn't.
    const { data: protocol } = protocolSchema.safeParse(published.protocol);
    const best = protocol && bestSource(runs, { protocol, input });
    if (best) return { run: best.run.id };
    if (whole && "file" in whole) return whole;
    const fallback = runs.find(({ run }) => run.id === whole?.run) ?? runs.at(-1);
    return fallback && { run: fallback.run.id };
  }

  private async read(id: string): Promise<Earlier | undefined> {
    const run = await readRun(this.session, id);
    const spec = await this.session.retry((client) => client.GET("/v1/runs/{id}/spec", { params: { path: { id } } }));
    const { data: protocol } = storedProtocolSchema.safeParse(spec.protocol);
    return protocol && !isActive(run) ? { run, protocol, input: spec.input } : undefined;
  }
}
