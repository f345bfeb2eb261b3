import type { APIGatewayProxyEvent, APIGatewayProxyEventV2 } from "aws-lambda";

/**
 * The path below the API's root. `event.path` won't do: it leaves out a stage's name, but keeps the base path of a
 * custom domain.
 */
function routePath({ pathParameters }: APIGatewayProxyEvent): string {
  return `/${pathParameters?.proxy ?? ""}`;
}

/** The address at which this client reached the API's root, with the stage's name or a custom domain's base path. */
export function baseUrlOf(event: APIGatewayProxyEvent): string {
  const segmentsOf = (path: string): string[] => path.split("/").filter((segment) => segment !== "");
  const called = segmentsOf(event.requestContext.path);
  const root = called.slice(0, called.length - segmentsOf(routePath(event)).length);
  const scheme = headersOf(event)["x-forwarded-proto"] === "http" ? "http" : "https";
  return [`${scheme}://${event.requestContext.domainName}`, ...root].join("/");
}

/** A REST API keeps the case of a header's name, and gives null where there are no headers. */
function headersOf({ multiValueHeaders }: APIGatewayProxyEvent): Record<string, string> {
  const headers = new Map<string, string[]>();
  for (const [given, values = []] of Object.entries(multiValueHeaders ?? {})) {
    const name = given.toLowerCase();
    headers.set(name, [...(headers.get(name) ?? []), ...values]);
  }
  return Object.fromEntries([...headers].map(([name, values]) => [name, values.join(",")]));
}

/** A REST API gives only the decoded parameters. */
function queryOf({ multiValueQueryStringParameters }: APIGatewayProxyEvent): string {
  const pairs = Object.entries(multiValueQueryStringParameters ?? {}).flatMap(([name, values = []]) =>
    values.map((value): [string, string] => [name, value]),
  );
  return new URLSearchParams(pairs).toString();
}

/** A REST API's event, of payload format 1.0, as the HTTP API would have sent it. */
export function httpEventOf(event: APIGatewayProxyEvent): APIGatewayProxyEventV2 {
  const { accountId, apiId, domainName = "", domainPrefix = "", identity, protocol, ...context } = event.requestContext;
  const path = routePath(event);
  return {
    version: "2.0",
    routeKey: "$default",
    rawPath: path,
    rawQueryString: queryOf(event),
    headers: headersOf(event),
    body: event.body ?? undefined,
    isBase64Encoded: event.isBase64Encoded,
    requestContext: {
      accountId,
      apiId,
      domainName,
      domainPrefix,
      http: {
        method: event.httpMethod,
        path,
        protocol,
        sourceIp: identity.sourceIp,
        userAgent: identity.userAgent ?? "",
      },
      requestId: context.requestId,
      routeKey: "$default",
      stage: context.stage,
      time: context.requestTime ?? "",
      timeEpoch: context.requestTimeEpoch,
    },
  };
}
