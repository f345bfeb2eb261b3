import { dirname } from "node:path";
import { parseWith } from "../../../base/problem.ts";
import { type Config, configIn, configSchema } from "../../runner/config.ts";
import { repositoryProblem } from "../../runner/repository.ts";
import { serveJobs } from "../../runner/runner.ts";
import type { Cli } from "../cli.ts";
import { invalid, refusal } from "../failure.ts";
import { readDocumentFile } from "../files/document-file.ts";
import { withSignals } from "../signals.ts";
import { details } from "../text/text.ts";

export type RunnerOptions = { config: string; allowScripts?: boolean; quiet?: boolean };

export async function startRunner(cli: Cli, options: RunnerOptions): Promise<void> {
  if (process.platform === "win32") throw refusal(400, "A runner needs Linux or macOS. On Windows, use WSL.");
  const { env, terminal } = cli;
  const config = await readConfig(options, env);
  const api = cli.connect();
  const hasBacklogs = config.backlogs.length > 0;
  await withSignals(["SIGINT", "SIGTERM", "SIGHUP"], (stop) => {
    terminal.note(
      `The runner ${config.name} is asking the pool ${config.pool} for jobs. Ctrl-C stops it.`,
      ...details({
        Backlogs: config.backlogs.join(", "),
        Repository: hasBacklogs ? config.repository : undefined,
        Worktrees: hasBacklogs ? config.worktrees : undefined,
        Scripts: config.allowScripts ? "allowed" : undefined,
      }),
    );
    // A terminal that is slow, or held with Ctrl-S, must not hold up heartbeats.
    const stderr = terminal.unblockStderr();
    return serveJobs({ api, config, env, stop, terminal, screen: options.quiet ? undefined : stderr });
  });
}

async function readConfig(
  { config: file, allowScripts = false }: RunnerOptions,
  env: NodeJS.ProcessEnv,
): Promise<Config> {
  const { value, locate } = await readDocumentFile(file);
  const parsed = parseWith(configSchema, value);
  if (!parsed.ok) throw invalid(parsed.problems.map(locate));
  const config = configIn(dirname(file), parsed.value, allowScripts);
  if (config.backlogs.length === 0) {
    if (allowScripts) return config;
    throw invalid([locate({ path: "backlogs", message: "must name a backlog, unless --allow-scripts is given" })]);
  }
  const message = await repositoryProblem(config, env);
  if (message) throw invalid([locate({ path: "repository", message })]);
  return config;
}
