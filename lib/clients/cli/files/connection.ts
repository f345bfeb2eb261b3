import { isObject, own } from "../../../base/json.ts";
import type { Schemas } from "../../client/index.ts";
import { invalid, type LocatedProblem, type Trace, usageFailure } from "../failure.ts";
import { type DocumentFile, readDocumentFile, uncheckedBody } from "./document-file.ts";
import { readText } from "./text-file.ts";

export type ConnectionOptions = {
  type?: string;
  baseUrl?: string;
  baseUrlEnv?: string;
  url?: string;
  region?: string;
  api?: string;
  apiKeyEnv?: string;
  apiKeyStdin?: boolean;
  secretEnv?: string;
  secretStdin?: boolean;
  events?: string[];
  protocols?: string[];
  backlogs?: string[];
  rules?: string;
  file?: string;
};

export type GivenConnection = { body: Schemas["NewConnection"]; trace: Trace };

/** The connection that `--file` describes, overridden by the other flags. */
export async function readConnection(options: ConnectionOptions, env: NodeJS.ProcessEnv): Promise<GivenConnection> {
  if (!options.type && !options.file) throw usageFailure("Give the connection's --type, or a --file that holds it");
  const file = options.file === undefined ? undefined : await readDocumentFile(options.file);
  const rules = options.rules === undefined ? undefined : await readDocumentFile(options.rules);
  const { type, url, region, api, events, protocols, backlogs } = options;
  const baseUrl = options.baseUrl ?? (await readSecret("--base-url", false, options.baseUrlEnv, env));
  const apiKey = await readSecret("--api-key", options.apiKeyStdin, options.apiKeyEnv, env);
  const secret = await readSecret("--secret", options.secretStdin, options.secretEnv, env);
  const flagged = { type, baseUrl, url, region, api, apiKey, secret, events, protocols, backlogs, rules: rules?.value };
  const given = Object.fromEntries(Object.entries(flagged).filter(([, value]) => value !== undefined));
  const flags: Record<string, string> = {
    type: "--type",
    baseUrl: options.baseUrlEnv ? "--base-url-env" : "--base-url",
    url: "--url",
    region: "--region",
    api: "--api",
    apiKey: options.apiKeyStdin ? "--api-key-stdin" : "--api-key-env",
    secret: options.secretStdin ? "--secret-stdin" : "--secret-env",
    events: "--events",
    protocols: "--protocols",
    backlogs: "--backlogs",
    rules: "--rules",
  };

  return {
    body: uncheckedBody({ ...(file && settingsIn(file)), ...given }),
    trace(problem: LocatedProblem): LocatedProblem {
      const [key = "", ...rest] = problem.path.split(".");
      if (rules && key === "rules")
        return { ...rules.locate({ ...problem, path: rest.join(".") }), path: problem.path };
      return file && !Object.hasOwn(given, key) ? file.locate(problem) : { ...problem, flag: own(flags, key) };
    },
  };
}

function settingsIn({ value, locate }: DocumentFile): Record<string, unknown> {
  if (isObject(value)) return value;
  throw invalid([locate({ path: "", message: "must be an object; for a list of scripted rules, use --rules" })]);
}

/** No flag takes the key itself, which would leave it in the shell's history and the process list. */
async function readSecret(
  flag: string,
  fromStdin: boolean | undefined,
  variable: string | undefined,
  env: NodeJS.ProcessEnv,
): Promise<string | undefined> {
  if (fromStdin) {
    if (process.stdin.isTTY) throw usageFailure(`${flag}-stdin reads a pipe; typed here, the key would be shown`);
    return (await readText("standard input", process.stdin)).trim();
  }
  if (variable === undefined) return undefined;
  const key = own(env, variable)?.trim();
  // Don't print the flag's value: the likeliest mistake is to pass the key itself.
  if (!key) throw usageFailure(`${flag}-env takes the name of an environment variable, and that one is not set`);
  return key;
}
