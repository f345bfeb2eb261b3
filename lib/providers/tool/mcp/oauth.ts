import {
  auth,
  ClientCredentialsProvider,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
} from "@modelcontextprotocol/client";
import { LRUCache } from "lru-cache";
import { untilAborted } from "../../../base/http/abort.ts";
import { sha256 } from "../../../store/hash.ts";
import { explain } from "../../model/failure.ts";
import { type HttpMcpConnection, splitQuery } from "../connection.ts";
import { ServerFailed } from "../failure.ts";
import { serverFetch } from "../fetch.ts";
import { noToken } from "../wording.ts";

/** Within the 20 s of a listing. */
const GRANT_MS = 15_000;
/** A result may quote a token that has been replaced since its call began. */
const REMEMBERED_TOKENS = 4;

type OAuth = NonNullable<HttpMcpConnection["oauth"]>;

/** The newest token comes first. Tokens are stored nowhere: each process gets its own. */
type Grant = { tokens: string[]; renewing?: Promise<void> };

const grants = new LRUCache<string, Grant>({ max: 256, memoMethod: () => ({ tokens: [] }) });

function grantOf({ baseUrl, oauth, secret }: HttpMcpConnection): Grant {
  return grants.memo(sha256(JSON.stringify([baseUrl, oauth, secret])));
}

export function tokensOf(connection: HttpMcpConnection): string[] {
  return connection.oauth ? grantOf(connection).tokens : [];
}

/** Sends the connection's token. After a 401, which means that nothing ran, it gets a new one and sends the request once more. */
export function withToken(connection: HttpMcpConnection, send: FetchLike, signal: AbortSignal): FetchLike {
  const { oauth } = connection;
  if (!oauth) return send;
  const grant = grantOf(connection);
  return async (url, init = {}) => {
    const sendWith = (token: string | undefined): Promise<Response> => {
      const headers = new Headers(init.headers);
      if (token) headers.set("authorization", `Bearer ${token}`);
      return send(url, { ...init, headers });
    };
    const [sent] = grant.tokens;
    try {
      return await sendWith(sent);
    } catch (error) {
      if (!(error instanceof ServerFailed) || error.status !== 401) throw error;
      // Calls that are refused together share one new token.
      if (grant.tokens[0] === sent) {
        grant.renewing ??= requestToken(connection, oauth, error.headers)
          .then((token) => void grant.tokens.splice(0, Infinity, token, ...grant.tokens.slice(0, REMEMBERED_TOKENS)))
          .finally(() => (grant.renewing = undefined));
        await untilAborted(signal, async () => grant.renewing);
      }
      return sendWith(grant.tokens[0]);
    }
  };
}

async function requestToken(
  { baseUrl, secret = "" }: HttpMcpConnection,
  { issuer, clientId, scope }: OAuth,
  challenge: Headers | undefined,
): Promise<string> {
  const serverUrl = new URL(splitQuery(baseUrl).url);
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: challenge }));
  const options = { clientId, clientSecret: secret, expectedIssuer: issuer, logger: {} };
  // The connection says who issues tokens, so a server can't have the secret sent elsewhere.
  const provider = Object.assign(new ClientCredentialsProvider(options), {
    discoveryState: () => ({ authorizationServerUrl: issuer }),
  });
  const signal = AbortSignal.timeout(GRANT_MS);
  try {
    await auth(provider, {
      serverUrl,
      scope: scope ?? asked.scope,
      resourceMetadataUrl:
        asked.resourceMetadataUrl?.origin === serverUrl.origin ? asked.resourceMetadataUrl : undefined,
      fetchFn: (url, init) => serverFetch(url, { ...init, body: init?.body?.toString(), signal }),
    });
    return provider.tokens()?.access_token ?? "";
  } catch (error) {
    // Under the server's own 401, so that the call counts as not run.
    if (error instanceof ServerFailed && error.failure.type === "transient") {
      const reason = error.status ? `It answered ${error.status}.` : error.message;
      throw new ServerFailed({ ...error.failure, message: noToken(reason) }, 401);
    }
    throw new ServerFailed({ type: "blocked", code: "bad_credentials", message: noToken(reasonOf(error)) }, 401);
  }
}

function reasonOf(error: unknown): string {
  if (error instanceof OAuthError) return `${error.code}: ${error.message}`;
  // These may quote part of the reply, which is where a token would be.
  const quotes = error instanceof Error && ["SyntaxError", "ZodError"].includes(error.name);
  return quotes ? "its reply was not understood" : explain(error);
}
