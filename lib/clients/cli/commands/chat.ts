import { randomBytes } from "node:crypto";
import type { Command } from "commander";
import { isObject, valueAt } from "../../../base/json.ts";
import { inputSchema } from "../../../protocol/fields.ts";
import { messageInput, messageOf } from "../../../protocol/thread-message.ts";
import type { Run } from "../../client/index.ts";
import { threadName } from "../arguments.ts";
import type { Cli } from "../cli.ts";
import { EXIT, traceErrors, unlessMissing, usageFailure } from "../failure.ts";
import { type InputOptions, readInputs, traceInput, withInputOptions } from "../files/inputs.ts";
import { readProtocolFile } from "../files/protocol-file.ts";
import { type Launch, launchQuietly } from "../follow/follow.ts";
import { exitCodeOf, nextSteps } from "../follow/outcome.ts";
import { parksOfRun } from "../follow/parks.ts";
import type { Origin } from "../follow/rerun-advice.ts";
import { startRequest } from "../follow/start.ts";
import { readRun, restartIfStranded } from "../follow/watcher.ts";
import { withPrompt } from "../prompt.ts";
import { publishFile } from "../publishing.ts";
import { answerOf, causeOf, SCRIPTED_NOTICE, statusText } from "../text/run.ts";
import { styled } from "../text/text.ts";
import { exchangeSections } from "../text/thread.ts";
import { withInputSent } from "../uploads.ts";
import { readThread } from "./threads.ts";

type ChatOptions = InputOptions & { thread?: string; model?: string };

const RECALLED_EXCHANGES = 3;

export function chatCommand(program: Command, cli: Cli): void {
  withInputOptions(program.commandsGroup("Approvals, questions and threads:").command("chat <file>"))
    .description("talk to a protocol file: each line of input is a message on one thread")
    .option("--thread <name>", "continue this thread, or start it under this name", threadName)
    .option("--model <ref>", "use this <connection>/<model id> for every node and critic")
    .action((path: string, options: ChatOptions) => chat(cli, path, options));
}

function entriesAt(document: unknown, key: string): [string, unknown][] {
  const entries = valueAt(document, [key]);
  return isObject(entries) ? Object.entries(entries) : [];
}

function inputForMessages(path: string, document: unknown, given: object): string {
  const texts = entriesAt(document, "inputs").flatMap(([name, declared]) => {
    const input = inputSchema.safeParse(declared).data;
    const isFree = input?.type === "string" && !input.enum && !Object.hasOwn(given, name);
    return isFree ? [{ name, isRequired: input.default === undefined }] : [];
  });
  const name = messageInput(texts);
  if (name !== undefined) return name;
  throw usageFailure(
    texts.length === 0
      ? `${path} has no string input left for the messages. Declare one, as in inputs: { message: string }`
      : `${path} has several string inputs: ${texts.map((text) => text.name).join(", ")}. Give all but one with --input`,
  );
}

async function chat(cli: Cli, path: string, options: ChatOptions): Promise<void> {
  const { terminal, lines } = cli;
  const file = await readProtocolFile(path, options.model);
  const given = await readInputs(file.document, options);
  const { revision } = await publishFile(cli, file, { live: false });
  const name = inputForMessages(path, file.document, given);
  if (!entriesAt(file.document, "nodes").some(([, node]) => valueAt(node, ["history"]))) {
    terminal.warn("No node has history: true, so none sees the earlier messages.");
  }
  const thread = options.thread ?? `${file.name.slice(0, 50)}-${randomBytes(4).toString("hex")}`;
  const earlier = options.thread ? await unlessMissing(readThread(cli.connect(), thread)) : undefined;
  terminal.note([
    styled("bold", file.name),
    styled("dim", ` revision ${revision}, thread ${thread}${lines.isTerminal ? ". Ctrl-D ends the chat." : ""}`),
  ]);
  if (earlier && lines.isTerminal) terminal.note(...exchangeSections(earlier.items.slice(-RECALLED_EXCHANGES)), "");

  const runs: Run[] = [];
  const converse = async (launch: Launch): Promise<boolean> => {
    const run = await traceErrors(traceInput, launchQuietly(cli, launch));
    if (run.scripted && !runs.some(({ scripted }) => scripted)) terminal.note(SCRIPTED_NOTICE);
    runs.push(run);
    return printReply(cli, run, { path, model: options.model });
  };
  let isGoing = await catchUp(cli, earlier?.queue ?? [], converse);
  while (isGoing) {
    const message = await withPrompt(cli, (ask) => ask(lines.isTerminal ? "> " : ""));
    if (message === undefined) break;
    if (message === "") continue;
    isGoing = await withInputSent(cli, { ...given, [name]: message }, (input) =>
      converse(startRequest(cli, { protocol: file.name, revision, thread, input })),
    );
  }
  cli.result({ items: runs, nextCursor: null });
  if (!isGoing && !lines.isTerminal) terminal.note("", "The chat stops here, and no later line was sent.");
  if (earlier || runs.length > 0) {
    const flags = [
      ...(options.model ? ["--model", options.model] : []),
      ...[...(options.input ?? [])].flatMap((pair) => ["--input", pair.join("=")]),
      ...[...(options.inputFile ?? [])].flatMap((pair) => ["--input-file", pair.join("=")]),
    ];
    terminal.note(`Continue with: ${cli.suggest("chat", path, "--thread", thread, ...flags)}`);
  }
}

/** Sees the thread's unfinished runs through first, so that the answer to an open question isn't sent as a message. */
async function catchUp(cli: Cli, queue: string[], converse: (launch: Launch) => Promise<boolean>): Promise<boolean> {
  const session = cli.connect();
  for (const id of queue) {
    const params = { path: { id } };
    const spec = await session.request((client) => client.GET("/v1/runs/{id}/spec", { params }));
    cli.terminal.note(styled("dim", `Still unanswered: ${JSON.stringify(messageOf(spec))}`));
    await restartIfStranded(session, await readRun(session, id));
    if (!(await converse((client) => client.GET("/v1/runs/{id}", { params })))) return false;
  }
  return true;
}

/** True if the chat can go on. A person may try again after a failure, but a pipe's next line expects an answer. */
async function printReply(cli: Cli, run: Run, origin: Origin): Promise<boolean> {
  const [code, cause, answer] = [exitCodeOf(run), causeOf(run), answerOf(run)];
  if (answer && !cli.json) cli.terminal.print(answer.replace(/\n$/, ""));
  if (code !== EXIT.finished) cli.terminal.note([`${run.id} `, statusText(run.status), cause ? `: ${cause}` : ""]);
  cli.terminal.note(...(await nextSteps(cli, run, origin)), ...(await parksOfRun(cli, run)));
  if (cli.exitCode === EXIT.interrupted) return false;
  if (code === EXIT.failed && cli.lines.isTerminal) return true;
  cli.exitCode = code;
  return code === EXIT.finished;
}
