import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import type { IncomingMessage, RequestListener } from "node:http";
import { unescape as unescapePath } from "node:querystring";
import { buffer } from "node:stream/consumers";
import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 as Reply } from "aws-lambda";
import { ACCOUNT } from "./account.ts";
import type { Faults } from "./faults.ts";
import { type Lambdas, MAX_PAYLOAD_BYTES } from "./lambdas.ts";
import type { Stack } from "./resources.ts";

const TEXT_TYPE = /^(text\/|application\/(json|xml|javascript))/;

function ownReply(statusCode: number, message: string): Reply {
  return { statusCode, headers: { "content-type": "application/json" }, body: JSON.stringify({ message }) };
}

/** Payload format 2.0. Unlike local mode, it passes text as text, and leaves out what a request doesn't have. */
async function eventOf(request: IncomingMessage): Promise<APIGatewayProxyEventV2> {
  const { method = "", url = "", headers, headersDistinct } = request;
  const [sent, ...rest] = url.split("?");
  // An HTTP API decodes the path, and then cuts it at a question mark.
  const [rawPath] = unescapePath(sent).split("?");
  const query = new URLSearchParams(rest.join("?"));
  const body = await buffer(request);
  const isBase64Encoded = body.length > 0 && !(TEXT_TYPE.test(headers["content-type"] ?? "") && isUtf8(body));
  const now = new Date();
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath,
    rawQueryString: rest.join("?"),
    headers: Object.fromEntries(Object.entries(headersDistinct).map(([name, values]) => [name, values.join()])),
    ...(query.size > 0 && {
      queryStringParameters: Object.fromEntries([...query.keys()].map((name) => [name, query.getAll(name).join()])),
    }),
    ...(body.length > 0 && { body: body.toString(isBase64Encoded ? "base64" : "utf8") }),
    isBase64Encoded,
    requestContext: {
      accountId: ACCOUNT,
      apiId: "lane",
      domainName: headers.host ?? "",
      domainPrefix: "lane",
      http: { method, path: rawPath, protocol: "HTTP/1.1", sourceIp: "127.0.0.1", userAgent: headers["user-agent"] },
      requestId: randomUUID(),
      routeKey: "$default",
      stage: "$default",
      time: now.toISOString(),
      timeEpoch: now.getTime(),
    },
  };
}

/** API Gateway. From the first fault on it answers with the faults, so a scenario fails at once, and says why. */
export function httpApi(stack: Stack, lambdas: Lambdas, faults: Faults): RequestListener {
  const [integration, ...others] = stack.all("ApiGatewayV2::Integration");
  if (others.length > 0 || integration.Properties.PayloadFormatVersion !== "2.0") {
    throw new Error("The lane can front only one integration, of payload format 2.0");
  }

  async function replyTo(request: IncomingMessage): Promise<Reply> {
    const event = JSON.stringify(await eventOf(request));
    if (Buffer.byteLength(event) > MAX_PAYLOAD_BYTES) return ownReply(413, "Request Entity Too Large");
    const result = await Promise.race([lambdas.invoke(integration.Properties.IntegrationUri, event), faults.first]);
    const report = faults.report();
    if (report) return ownReply(502, report);
    return result.failed ? ownReply(500, "Internal Server Error") : JSON.parse(result.payload);
  }

  return (request, response) =>
    replyTo(request).then(
      ({ statusCode = 200, headers, body = "", isBase64Encoded }) =>
        response.writeHead(statusCode, headers).end(Buffer.from(body, isBase64Encoded ? "base64" : "utf8")),
      (error) => response.destroy(error),
    );
}
