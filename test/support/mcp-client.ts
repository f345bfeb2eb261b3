import { Client, type ElicitResult, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import type { Endpoint } from "./api.ts";

export const VERSIONS = ["2025-11-25", "2026-07-28"];

type Options = {
  key?: string;
  query?: string;
  /** The user. Without one, the client declares no elicitation. */
  fill?(form, signal: AbortSignal): ElicitResult | Promise<ElicitResult>;
};

/** The official client, connected to Consort's MCP server until the test ends. */
export async function connectMcp({ url, apiKey }: Endpoint, version: string, { key, query = "", fill }: Options = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    {
      capabilities: fill ? { elicitation: { form: {} } } : {},
      versionNegotiation: { mode: version.startsWith("2025") ? "legacy" : { pin: version } },
    },
  );
  const [forms, errors] = [[], []];
  if (fill) {
    client.setRequestHandler("elicitation/create", ({ params }, { mcpReq }) => {
      forms.push(params);
      return fill(params, mcpReq.signal);
    });
  }
  client.onerror = (error) => errors.push(error.message);
  const requestInit = { headers: { authorization: `Bearer ${key ?? apiKey}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL(`${url}/mcp${query}`), { requestInit }));
  onTestFinished(() => client.close());
  // The client checks results against the schemas that it has listed.
  const { tools } = await client.listTools();

  /** The structured result, with `isError` and all of the text. */
  async function call(name: string, given: object = {}, options = {}, _meta?: object) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: given, _meta }, options);
    return { ...structuredContent, isError, text: content.map(({ text }) => text).join("\n") };
  }
  return { client, tools, forms, errors, call };
}

export const accept = (content: object) => ({ action: "accept", content });
