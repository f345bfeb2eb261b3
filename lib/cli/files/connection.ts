import type { Schemas } from "../../client/index.ts";
import { isObject, own } from "../../protocol/json.ts";
import { type Fault, invalid, usageFailure } from "../failure.ts";
import { type DocumentFile, forApiToJudge, readDocumentFile } from "./document-file.ts";
import { readText } from "./text-file.ts";

export type ConnectionOptions = {
  type?: string;
  baseUrl?: string;
  region?: string;
  apiKeyEnv?: string;
  apiKeyStdin?: boolean;
  rules?: string;
  file?: string;
};

export type GivenConnection = { body: Schemas["NewConnection"]; trace(fault: Fault): Fault };

/** The connection that `--file` describes, with the other flags laid over it. */
export async function readConnection(options: ConnectionOptions, env: NodeJS.ProcessEnv): Promise<GivenConnection> {
  if (!options.type && !options.file) throw usageFailure("Give the connection's --type, or a --file that holds it");
  const file = options.file === undefined ? undefined : await readDocumentFile(options.file);
  const rules = options.rules === undefined ? undefined : await readDocumentFile(options.rules);
  const { type, baseUrl, region } = options;
  const flagged = { type, baseUrl, region, apiKey: await readApiKey(options, env), rules: rules?.value };
  const given = Object.fromEntries(Object.entries(flagged).filter(([, value]) => value !== undefined));
  const flags: Record<string, string> = {
    type: "--type",
    baseUrl: "--base-url",
    region: "--region",
    apiKey: options.apiKeyStdin ? "--api-key-stdin" : "--api-key-env",
    rules: "--rules",
  };

  return {
    body: forApiToJudge({ ...(file && settingsIn(file)), ...given }),
    trace(fault: Fault): Fault {
      const [key = "", ...rest] = fault.path.split(".");
      if (rules && key === "rules") return { ...rules.locate({ ...fault, path: rest.join(".") }), path: fault.path };
      return file && !Object.hasOwn(given, key) ? file.locate(fault) : { ...fault, flag: own(flags, key) };
    },
  };
}

function settingsIn({ value, locate }: DocumentFile): Record<string, unknown> {
  if (isObject(value)) return value;
  throw invalid([locate({ path: "", message: "must be an object; for a list of scripted rules, use --rules" })]);
}

/** No flag takes the key itself, which would leave it in the shell's history and the process list. */
async function readApiKey(options: ConnectionOptions, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  if (options.apiKeyStdin) {
    if (process.stdin.isTTY) throw usageFailure("--api-key-stdin reads a pipe; typed here, the key would be shown");
    return (await readText("standard input", process.stdin)).trim();
  }
  if (options.apiKeyEnv === undefined) return undefined;
  const key = own(env, options.apiKeyEnv)?.trim();
  // The flag's value isn't quoted: the likeliest slip is to give it the key.
  if (!key) throw usageFailure("--api-key-env takes the name of an environment variable, and that one is not set");
  return key;
}
