import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { ACCOUNT } from "./account.ts";
import type { Faults } from "./faults.ts";
import { type Lambdas, MAX_PAYLOAD_BYTES } from "./lambdas.ts";
import type { Stack } from "./resources.ts";

const STREAMING_URI = /:lambda:path\/2021-11-15\/functions\/(.+)\/response-streaming-invocations$/;
const DELIMITER = Buffer.alloc(8);
const MAX_PRELUDE_BYTES = 16 * 1024;
const preludeSchema = z.strictObject({ statusCode: z.int(), headers: z.record(z.string(), z.string()).default({}) });

function ownReply(response: ServerResponse, status: number, message: string): void {
  if (response.headersSent) response.destroy();
  else response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ message }));
}

/** Payload format 1.0 has each map twice, with a name's last value and with all, and null for an empty one. */
function bothForms(pairs: [string, string][]) {
  if (pairs.length === 0) return [null, null];
  const valuesOf = (name: string) => pairs.filter(([other]) => other === name).map(([, value]) => value);
  return [Object.fromEntries(pairs), Object.fromEntries(pairs.map(([name]) => [name, valuesOf(name)]))];
}

/** Names come as an HTTP/1.1 client such as curl spells them, since a REST API doesn't lower their case. */
function headerPairs({ headersDistinct }: IncomingMessage): [string, string][] {
  return Object.entries({ ...headersDistinct, "x-forwarded-proto": ["http"] }).flatMap(([name, values]) =>
    values.map((value) => [name.replace(/\b\w/g, (letter) => letter.toUpperCase()), value]),
  );
}

/** Takes a function's output: metadata, eight null bytes, and then the body, which is passed on as it comes. */
function relayTo(response: ServerResponse, faults: Faults): (chunk: Buffer) => void {
  let start = Buffer.alloc(0);
  return (chunk) => {
    if (response.headersSent) return void response.write(chunk);
    start = Buffer.concat([start, chunk]);
    const end = start.subarray(0, MAX_PRELUDE_BYTES).indexOf(DELIMITER);
    if (end < 0) return;
    const prelude = preludeSchema.safeParse(JSON.parse(start.toString("utf8", 0, end)));
    if (!prelude.success) return faults.add(`A streamed response has bad metadata: ${prelude.error.message}`);
    const { "www-authenticate": challenge, ...headers } = prelude.data.headers;
    const remapped = challenge && { "x-amzn-remapped-www-authenticate": challenge };
    response.writeHead(prelude.data.statusCode, { ...headers, ...remapped }).flushHeaders();
    response.write(start.subarray(end + DELIMITER.length));
  };
}

/** A REST API whose Lambda proxy integrations stream. Like the HTTP API, it answers with the faults once there are any. */
export class RestApi {
  /** Whether a function's response stream closes when its client leaves. AWS doesn't promise that it does. */
  reportsLeaving = true;
  /** Invocations that have not ended. */
  running = 0;

  readonly #stack: Stack;
  readonly #lambdas: Lambdas;
  readonly #faults: Faults;

  constructor(stack: Stack, lambdas: Lambdas, faults: Faults) {
    this.#stack = stack;
    this.#lambdas = lambdas;
    this.#faults = faults;
  }

  async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const event = await this.#eventOf(request);
    if (!event) return ownReply(response, 403, "Forbidden");
    const arn = this.#functionFor(event.resource);
    if (!arn) return ownReply(response, 500, `No streaming Lambda proxy integration serves ${event.resource}`);
    const payload = JSON.stringify(event);
    if (Buffer.byteLength(payload) > MAX_PAYLOAD_BYTES) return ownReply(response, 413, "Request Too Long");

    const left = new AbortController();
    response.on("close", () => this.reportsLeaving && !response.writableEnded && left.abort());
    this.running++;
    const invoked = this.#lambdas.invoke(arn, payload, { write: relayTo(response, this.#faults), left: left.signal });
    const result = await Promise.race([invoked.finally(() => this.running--), this.#faults.first]);
    const report = this.#faults.report();
    if (report) return ownReply(response, 502, report);
    if (result.failed || !response.headersSent) return ownReply(response, 500, "Internal server error");
    response.end();
  }

  #functionFor(resource: string): string | undefined {
    const { Type, ResponseTransferMode, Uri } =
      this.#stack
        .all("ApiGateway::Method")
        .find(({ Properties }) => Properties.ResourceId === resource && Properties.HttpMethod === "ANY")?.Properties
        .Integration ?? {};
    return Type === "AWS_PROXY" && ResponseTransferMode === "STREAM" ? STREAMING_URI.exec(Uri)?.[1] : undefined;
  }

  /** Undefined outside the stage. The path stays encoded, and the query is decoded. */
  async #eventOf(request: IncomingMessage) {
    const [{ Properties: api }] = this.#stack.all("ApiGateway::RestApi");
    const [{ Properties: stage }] = this.#stack.all("ApiGateway::Stage");
    const [called, ...search] = request.url.split("?");
    const [, stageName, ...segments] = called.split("/");
    if (stageName !== stage.StageName) return undefined;

    const proxy = segments.join("/").replace(/\/$/, "");
    const [headers, multiValueHeaders] = bothForms(headerPairs(request));
    const [query, multiValueQuery] = bothForms([...new URLSearchParams(search.join("?"))]);
    const body = await buffer(request);
    const isBase64Encoded = body.length > 0 && (api.BinaryMediaTypes ?? []).includes("*/*");
    return {
      resource: proxy ? "/{proxy+}" : "/",
      path: `/${segments.join("/")}`,
      httpMethod: request.method,
      headers,
      multiValueHeaders,
      queryStringParameters: query,
      multiValueQueryStringParameters: multiValueQuery,
      pathParameters: proxy ? { proxy } : null,
      stageVariables: stage.Variables ?? null,
      body: body.length > 0 ? body.toString(isBase64Encoded ? "base64" : "utf8") : null,
      isBase64Encoded,
      requestContext: {
        accountId: ACCOUNT,
        apiId: "lane",
        domainName: request.headers.host,
        domainPrefix: "lane",
        httpMethod: request.method,
        identity: { sourceIp: "127.0.0.1", userAgent: request.headers["user-agent"] ?? null },
        path: called,
        protocol: "HTTP/1.1",
        requestId: randomUUID(),
        requestTimeEpoch: Date.now(),
        stage: stageName,
      },
    };
  }
}
