import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { isTooDeep, MAX_DEPTH, own, TOO_DEEP } from "../../base/json.ts";
import { advice, quote } from "../../base/phrases.ts";
import { lineOf, pathOf } from "../../base/problem.ts";
import { invalid, Refusal } from "../../base/refusal.ts";
import type { Storage } from "../../platform/platform.ts";
import { filesHeld } from "../../protocol/file/held.ts";
import type { Protocol } from "../../protocol/schema.ts";
import { validateProtocol } from "../../protocol/validate.ts";
import { writeBody } from "../../store/body.ts";
import { readUpload, UPLOAD_ID } from "../../store/run-exports.ts";
import { subjectOf } from "../../store/run-traits.ts";
import { getRunRecord, type Reuse, type RunRecord } from "../../store/runs.ts";
import { noSuchRun } from "../run/control.ts";
import { isActive } from "../turn/watch.ts";
import { EXPORT_FORMAT, type RunExport, runExportSchema } from "./export-format.ts";
import { replayContext } from "./replay-context.ts";
import { exportedSource, type Source, storedSource } from "./source.ts";

export const reuseRequestSchema = z
  .strictObject({
    run: z.string().max(640).optional().describe("The id of a stopped run"),
    export: z
      .string()
      .regex(UPLOAD_ID, "must be the id that POST /v1/run-exports gave")
      .optional()
      .describe("In place of `run`: the id of an uploaded export, which serves this one request"),
    from: z.string().max(64).optional().describe("This node runs afresh, and so does all that follows it"),
    strict: z
      .boolean()
      .optional()
      .describe("Calls nothing, and fails with `replay_differs` at the first turn that can't be reused"),
  })
  .meta({ id: "Reuse", description: "Takes over each finished turn of another run whose dependencies are unchanged" });

export type ReuseRequest = z.infer<typeof reuseRequestSchema>;

/** A source, and what the new run's record will keep of it. `store` is for a request that has passed every check. */
export type Reusing = { source: Source; store(runId: string): Promise<Reuse> };

function refusal(key: string, message: string): Refusal {
  return invalid([{ path: key ? `reuse.${key}` : "reuse", message }]);
}

export async function requireSourceRun(storage: Storage, id: string): Promise<RunRecord> {
  const run = await getRunRecord(storage, id);
  if (!run || run.deleting) throw noSuchRun(id);
  if (!("protocol" in subjectOf(run)))
    throw new Refusal("conflict", `${id} is no protocol's run, so it can't be reused or exported`);
  if (isActive(run)) throw new Refusal("conflict", `${id} is ${run.status}; wait until it stops, or cancel it`);
  return run;
}

export async function openReuse(storage: Storage, request: ReuseRequest): Promise<Reusing> {
  const { run: id, export: upload, from, strict } = request;
  if (strict && from !== undefined) throw refusal("from", "would run a node afresh, and strict calls nothing");
  const options = { from, strict: strict || undefined };
  if (id !== undefined && upload === undefined) {
    const run = await requireSourceRun(storage, id);
    const source = await storedSource(storage, run);
    return { source, store: async () => ({ run: id, createdAt: run.createdAt, history: source.history, ...options }) };
  }
  if (id !== undefined || upload === undefined) throw refusal("", 'must name either a "run" or an "export"');
  const file = parseExport(await readUpload(storage, upload));
  const { id: run, createdAt, history } = file.run;
  return {
    source: exportedSource(file),
    store: async (runId) => ({
      run,
      createdAt,
      history,
      ...options,
      export: await writeBody(storage.blobs, ["run", runId], file, 0),
    }),
  };
}

function parseExport(bytes: Uint8Array | undefined): RunExport {
  if (!bytes) throw refusal("export", "has not been uploaded, or has served a request already");
  const document = parseJson(new TextDecoder().decode(bytes));
  const { data: header } = z.object({ format: z.string().startsWith("consort-run/") }).safeParse(document);
  if (!header) throw refusal("export", "is not an export of a run");
  if (header.format !== EXPORT_FORMAT) throw refusal("export", "was written by a newer Consort; upgrade to read it");
  // Values of the greatest depth are themselves some levels down.
  if (isTooDeep(document, 2 * MAX_DEPTH)) throw refusal("export", TOO_DEEP);
  const { data: file, error } = runExportSchema.safeParse(document);
  const [problem] = file
    ? validateProtocol(file.spec.protocol, replayContext(file.spec), file.spec.protocol).problems
    : error.issues.slice(0, 1).map(({ path, message }) => ({ path: pathOf(...path), message }));
  if (!file || problem) throw refusal("export", `is damaged: ${problem && lineOf(problem)}`);
  return file;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw refusal("export", "is not valid JSON; if it is an export, it was cut short or changed");
  }
}

export function requireFromNode({ nodes }: Protocol, from: string | undefined): void {
  if (from === undefined || Object.hasOwn(nodes, from)) return;
  throw refusal("from", `there is no node ${quote(from)}; ${advice(from, Object.keys(nodes), "nodes")}`);
}

/** The source's values for the inputs that the protocol still has. One that was only its default follows the default. */
export function inheritedInput({ inputs }: Protocol, source: Source): Record<string, unknown> {
  const isInherited = ([name, value]: [string, unknown]): boolean => {
    const wasDefault = isDeepStrictEqual(value, own(source.protocol.inputs, name)?.default);
    return Object.hasOwn(inputs, name) && !(wasDefault && inputs[name]?.default !== undefined);
  };
  const files = filesHeld(source.protocol, source.input, source.folder);
  const inherited = Object.entries(source.input).filter(isInherited);
  return Object.fromEntries(
    inherited.map(([name, value]) => [name, (inputs[name]?.type === "file" && own(files, name)) || value]),
  );
}
