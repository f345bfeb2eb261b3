import { usageFailure } from "../failure.ts";
import type { Connector, Endpoint } from "./connector.ts";

export function remoteConnector(url: string, env: NodeJS.ProcessEnv): Connector {
  if (!isPlainHttpUrl(url)) {
    throw usageFailure("CONSORT_URL must be an http or https URL, with no credentials, query or fragment");
  }
  const apiKey = keyFrom(env);
  if (!apiKey) {
    throw usageFailure("CONSORT_URL is set, but CONSORT_API_KEY is not. Set it, or unset the URL to work locally.");
  }
  return { reach: async (): Promise<Endpoint> => ({ kind: "remote", url, apiKey }) };
}

/** Checked here because fetch would quote a key that it can't send. */
export function keyFrom(env: NodeJS.ProcessEnv): string | undefined {
  const key = env.CONSORT_API_KEY?.trim();
  if (key && /[^\x20-\x7e]/.test(key)) throw usageFailure("CONSORT_API_KEY may hold only printable ASCII characters");
  return key || undefined;
}

function isPlainHttpUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password, search, hash } = new URL(text);
  return /^https?:$/.test(protocol) && !username && !password && !search && !hash;
}
