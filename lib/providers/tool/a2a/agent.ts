import { AgentCard } from "@a2a-js/sdk";
import {
  type Client,
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from "@a2a-js/sdk/client";
import { quoteInexact } from "../../../base/numbers.ts";
import type { A2aConnection } from "../connection.ts";
import { failureOfStatus, refused, ServerFailed } from "../failure.ts";
import { headersOf, serverFetch } from "../fetch.ts";
import { noInterface, servedElsewhere } from "./wording.ts";

const CARD_PATH = "/.well-known/agent-card.json";
const BINDINGS = /^(JSONRPC|HTTP\+JSON)$/i;

export type Agent = { card: AgentCard; client: Client };

/** Reads the agent's card. The client sends every request under `signal`, and only to the origin of `baseUrl`. */
export async function reachAgent(connection: A2aConnection, signal: AbortSignal): Promise<Agent> {
  const { origin } = new URL(connection.baseUrl);
  const fetchImpl = agentFetch(connection, signal);
  const cardUrl = connection.cardUrl ?? connection.baseUrl.replace(/\/+$/, "") + CARD_PATH;
  const card = AgentCard.fromJSON(await new DefaultAgentCardResolver({ fetchImpl }).resolve(cardUrl, ""));

  const spoken = card.supportedInterfaces.filter(
    ({ protocolBinding, protocolVersion }) => BINDINGS.test(protocolBinding) && /^1(\.|$)/.test(protocolVersion),
  );
  const supportedInterfaces = spoken.filter(({ url }) => URL.parse(url)?.origin === origin);
  if (supportedInterfaces.length === 0) {
    throw new ServerFailed(refused(spoken[0] ? servedElsewhere(spoken[0].url, origin) : noInterface(cardUrl)));
  }
  const transports = [new JsonRpcTransportFactory({ fetchImpl }), new RestTransportFactory({ fetchImpl })];
  const factory = new ClientFactory({ transports, clientConfig: { polling: true } });
  return { card, client: await factory.createFromAgentCard({ ...card, supportedInterfaces }) };
}

function agentFetch(connection: A2aConnection, signal: AbortSignal): typeof fetch {
  const { origin } = new URL(connection.baseUrl);
  return async (input, init = {}) => {
    const url = new URL(String(input));
    const headers = new Headers(init.headers);
    if (url.origin === origin) for (const [name, value] of headersOf(connection)) headers.set(name, value);
    const response = await serverFetch(url, { ...init, headers, signal });
    const { ok, status } = response;
    const text = await response.text();
    if (!ok) throw new ServerFailed(failureOfStatus(status, response.headers, text), status);
    // A long id in a part's data must keep its digits.
    return new Response(quoteInexact(text));
  };
}
