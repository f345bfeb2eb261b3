import { type Schemas, type Tagged, withEtag } from "../client/index.ts";
import { type Page, readPages } from "./backend/pages.ts";
import type { Precondition } from "./backend/precondition.ts";
import type { Cli } from "./cli.ts";
import { type Trace, traceErrors } from "./failure.ts";
import type { BacklogFile } from "./files/backlog-file.ts";
import { tracerFor } from "./publishing.ts";

export type Role = "dev" | "review" | "triage";

export async function putBacklog(cli: Cli, file: BacklogFile, header?: Precondition): Promise<Schemas["Backlog"]> {
  const trace = await tracerFor(cli, file);
  const request = { params: { path: { name: file.name }, header }, body: file.document };
  const putting = cli.connect().request((client) => client.PUT("/v1/backlogs/{name}", request));
  return traceErrors(trace, putting);
}

/** Checks the whole file too, and stores nothing. */
export async function previewBacklog(
  cli: Cli,
  file: BacklogFile,
  turn: { role: Role; story?: string },
): Promise<{ system: string | null; prompt: string }> {
  const traceInFile = await tracerFor(cli, file);
  const trace: Trace = (problem) =>
    problem.path === "story" && !("story" in file.document) ? problem : traceInFile(problem);
  const request = { params: { path: { name: file.name } }, body: { ...turn, backlog: file.document } };
  const previewing = cli.connect().request((client) => client.POST("/v1/backlogs/{name}/preview", request));
  return traceErrors(trace, previewing);
}

export async function readBacklog(cli: Cli, name: string): Promise<Schemas["Backlog"]> {
  return (await readTaggedBacklog(cli, name)).value;
}

export function readTaggedBacklog(cli: Cli, name: string): Promise<Tagged<Schemas["Backlog"]>> {
  return cli.connect().request((client) => withEtag(client.GET("/v1/backlogs/{name}", { params: { path: { name } } })));
}

export function readCommits(cli: Cli, name: string, most?: number): Promise<Page<Schemas["Commit"]>> {
  return readPages(
    cli.connect(),
    (client, query) => client.GET("/v1/backlogs/{name}/commits", { params: { path: { name }, query } }),
    most,
  );
}

/** `commit` may be the start of an id. */
export function readCommit(cli: Cli, name: string, commit: string): Promise<Schemas["CommitWithDiff"]> {
  const params = { path: { name, commit } };
  return cli.connect().request((client) => client.GET("/v1/backlogs/{name}/commits/{commit}", { params }));
}

export function readLedger(cli: Cli, name: string, status?: "open" | "closed"): Promise<Page<Schemas["LedgerEntry"]>> {
  return readPages(cli.connect(), (client, paging) =>
    client.GET("/v1/backlogs/{name}/ledger", { params: { path: { name }, query: { ...paging, status } } }),
  );
}
