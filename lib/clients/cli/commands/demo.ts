import { isDeepStrictEqual } from "node:util";
import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { EXIT } from "../failure.ts";
import { readConnection } from "../files/connection.ts";
import { runFile } from "../run-file.ts";
import { cost } from "../text/quantities.ts";
import { columns, styled } from "../text/text.ts";
import { readConnections } from "./connections.ts";
import { DEMO_CAP_USD, DEMO_RUNS, demoExperiment, exampleFile } from "./demo-experiment.ts";

const CONNECTION = "consort-demo";
const REVIEWED_NODE = "writer";

export function demoCommand(program: Command, cli: Cli): void {
  program
    .commandsGroup("Runs:")
    .command("demo")
    .description("run the bundled example, then an experiment on it; needs no key")
    .option("--model <ref>", "use this <connection>/<model id> in place of scripted answers")
    .action(({ model }: { model?: string }) => demo(cli, model));
}

/** Only `--model` calls a real provider. A key in the environment is not permission to spend. */
async function demo(cli: Cli, model: string | undefined): Promise<void> {
  cli.terminal.note(
    "Three agents and a critic turn the Gettysburg Address into a short brief.",
    model === undefined ? "The answers are scripted: no model is called, and nothing is spent." : spendingNotice(model),
    "",
  );
  const protocol = exampleFile("protocol.yaml");
  const run = await runFile(cli, protocol, {
    model: model ?? `${await scriptedConnection(cli)}/scripted`,
    inputFile: new Map([["speech", exampleFile("gettysburg-address.txt")]]),
  });
  if (run.status !== "completed" || cli.exitCode !== EXIT.finished) return;

  cli.terminal.note("", "Now an experiment: what keeps a quotation exact, the critic or a warning to the writer?", "");
  const experiment = await demoExperiment(cli, run);
  if (!experiment) return;

  const withRealModel = `OPENAI_API_KEY=... ${cli.suggest("demo", "--model", "openai/gpt-5-mini")}`;
  const steps: [string, string][] = [
    ["The report", experiment.report],
    ["Every result", cli.suggest("results", experiment.name)],
    ["The conversation", cli.suggest("show", run.id)],
    ["The critic at work", cli.suggest("show", run.id, REVIEWED_NODE)],
    ["The protocol", protocol],
    ["The experiment", exampleFile("experiment.yaml")],
  ];
  if (model === undefined) steps.push(["With a real model", withRealModel]);
  cli.terminal.note("", ...columns(steps.map(([what, how]) => [styled("dim", what), how])));
}

function spendingNotice(model: string): string {
  const cap = `capped at ${cost(DEMO_CAP_USD)} if the model has a known price`;
  return `They use ${model}: one run, then an experiment of up to ${DEMO_RUNS} runs, ${cap}.`;
}

/** Finds or creates a connection with the example's rules, and returns its name. Never overwrites another. */
async function scriptedConnection(cli: Cli): Promise<string> {
  const { body } = await readConnection({ type: "scripted", rules: exampleFile("rules.yaml") }, cli.env);
  const { items } = await readConnections(cli);
  for (let number = 1; ; number++) {
    const name = number === 1 ? CONNECTION : `${CONNECTION}-${number}`;
    const existing = items.find((connection) => connection.name === name);
    if (!existing) {
      await cli
        .connect()
        .request((client) => client.PUT("/v1/connections/{name}", { params: { path: { name } }, body }));
      return name;
    }
    if (isDeepStrictEqual({ type: existing.type, rules: existing.rules }, body)) return name;
  }
}
