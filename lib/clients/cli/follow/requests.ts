import type { Run } from "../../client/index.ts";
import { needsAnswer, type PersonRequest } from "../../client/requests.ts";
import { readPages } from "../backend/pages.ts";
import type { Cli } from "../cli.ts";
import { failureOf, unlessMissing } from "../failure.ts";
import { interview } from "../interview.ts";
import { withPrompt } from "../prompt.ts";
import { failureLines } from "../text/problems.ts";
import { formFields, requestLines } from "../text/request.ts";
import type { Text } from "../text/text.ts";

/** An older backend has no such route, and so no requests. */
export async function readRequests(cli: Cli, filter: { state?: "open"; run?: string }): Promise<PersonRequest[]> {
  const reading = readPages(cli.connect(), (client, paging) =>
    client.GET("/v1/requests", { params: { query: { ...paging, ...filter } } }),
  );
  return (await unlessMissing(reading))?.items ?? [];
}

export function answerCommands(cli: Cli, request: PersonRequest): string[] {
  const { id, kind } = request;
  if (kind === "approval") {
    return [
      `Approve with: ${cli.suggest("approve", id)}`,
      `Reject with: ${cli.suggest("reject", id, "--reason", "TEXT")}`,
    ];
  }
  const fields = Object.keys(formFields(request)).flatMap((name) => ["--field", `${name}=VALUE`]);
  return [`Answer with: ${cli.suggest("answer", id, ...(kind === "form" ? fields : ["--text", "TEXT"]))}`];
}

/** A section for each request. An open one ends with the commands that answer it. */
export function requestSections(cli: Cli, requests: PersonRequest[]): Text[] {
  return requests.flatMap((request) => [
    "",
    ...requestLines(request),
    ...(request.state === "open" ? answerCommands(cli, request).map((line) => `  ${line}`) : []),
  ]);
}

export async function requestsOfRun(cli: Cli, run: Run): Promise<Text[]> {
  const isWaiting = needsAnswer(run) || Object.values(run.nodes).some(({ waiting }) => waiting);
  return isWaiting ? requestSections(cli, await readRequests(cli, { state: "open", run: run.id })) : [];
}

/** Asks at the terminal for each open request that is not in `asked`, and adds it. True if the run may now go on. */
export async function askAbout(cli: Cli, run: Run, asked: Set<string>, withdrawn?: AbortSignal): Promise<boolean> {
  const open = await readRequests(cli, { state: "open", run: run.id });
  return withPrompt(
    cli,
    async (ask) => {
      let isAnyClosed = false;
      for (const request of open.filter(({ id }) => !asked.has(id))) {
        if (cli.lines.hasEnded || withdrawn?.aborted) break;
        asked.add(request.id);
        try {
          if (await interview(cli, request, ask)) isAnyClosed = true;
        } catch (error) {
          // Someone else came first, or this key may not answer. The run is still worth following.
          const failure = failureOf(error);
          if (![403, 409].includes(failure.problem.status)) throw error;
          cli.terminal.note(...failureLines(failure));
          isAnyClosed ||= failure.problem.status === 409;
        }
      }
      return isAnyClosed;
    },
    withdrawn,
  );
}
