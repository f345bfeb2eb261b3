import fc from "fast-check";
import { awkwardText, awkwardValue, mostly, valuesOf } from "./values.ts";

/** A request before it is put on the wire. `params` are already escaped, or wrongly so. */
export type Draft = {
  params: Record<string, string>;
  query?: [string, string][];
  headers?: Record<string, string | undefined>;
  body?: unknown;
  encoding?: "json" | "yaml" | "cut short" | "not UTF-8" | "mislabelled";
};

/** What the backend holds. */
export type Known = {
  paths: string[];
  /** By operation, the paths at which a sample succeeded. */
  proven: Record<string, string[]>;
  /** Names and ids, by the field that would hold them. */
  words: Record<string, string[]>;
  /** By operation, bodies that are taken. */
  bodies: Record<string, object[]>;
  /** Keys with fewer scopes than the admin's. */
  keys: string[];
};

const headerText = fc.oneof(fc.constantFrom("", "a", "b", "é", "k".repeat(256)), fc.string());
const sometimes = (arbitrary) => mostly(fc.constant(undefined), arbitrary);
const accepts = fc.constantFrom(undefined, "*/*", "text/csv", "application/json");
const textOf = (value: unknown) => String(value).toWellFormed();

/** The parameters of each known path that lies at or under the operation's resource. */
export function knownParams(operation, paths: string[]) {
  const resource = operation.path.replace(/[^}]*$/, "").replace(/\{(\w+)\}/g, "(?<$1>[^/?]+)");
  const matches = paths.map((path) => new RegExp(`^${resource}`).exec(path)).filter(Boolean);
  return [...new Map(matches.map((match) => [match[0], { ...match.groups }])).values()];
}

export function draftsFor(description, operation, known: Known): fc.Arbitrary<Draft> {
  const { fitting, varied } = valuesOf(description, known.words);
  const within = (place: string) => operation.parameters.filter((parameter) => parameter.in === place);
  const either = ({ schema, name }) => mostly(fitting(schema, name), awkwardText);

  function params() {
    const [any, proven] = [known.paths, known.proven[operation.operationId] ?? known.paths].map((paths) =>
      fc.constantFrom(...knownParams(operation, paths)),
    );
    const real = fc.oneof(proven, proven, any);
    const changes = within("path").map((parameter) => {
      const escaped = fc.oneof(either(parameter), awkwardText).map((value) => encodeURIComponent(textOf(value)));
      // An empty parameter would make it another route's path.
      const segment = mostly(
        escaped.filter(Boolean),
        fc.constantFrom("%", "%zz", "%ff", "%E8%AA", "%2525", "%ED%A0%80"),
      );
      return fc.tuple(real, segment).map(([others, value]) => ({ ...others, [parameter.name]: value }));
    });
    return changes.length === 0 ? real : fc.oneof({ weight: 3, arbitrary: real }, fc.oneof(...changes));
  }

  function query() {
    const position = fc.oneof(fitting({ type: "string" }), fc.nat(9), fc.constantFrom("99999999", "0".repeat(24)));
    const cursor = mostly(
      position.map((text) => Buffer.from(String(text)).toString("base64url")),
      awkwardText,
    );
    const pairs = within("query").map((parameter) => {
      const value = parameter.name === "cursor" ? cursor : either(parameter);
      const given = value.map((values) => [values].flat().map((one) => [parameter.name, textOf(one)]));
      return parameter.required ? mostly(given, fc.constant([])) : fc.oneof(given, fc.constant([]), fc.constant([]));
    });
    const usual = fc.tuple(...pairs).map((lists) => lists.flat());
    const stray = fc.tuple(usual, awkwardText).map(([list, name]) => [...list, list[0] ?? [textOf(name), "1"]]);
    return fc.oneof({ weight: 15, arbitrary: usual }, stray);
  }

  function headers() {
    const credentials = fc.oneof(
      headerText,
      fc.constantFrom(...known.keys, "unknown").map((key) => `Bearer ${key}`),
    );
    return fc.record({
      authorization: sometimes(credentials),
      // An adapter may refuse any but its own, which is the default.
      accept: operation.isAdapter ? sometimes(accepts) : accepts,
      "accept-encoding": fc.constantFrom(undefined, "gzip"),
      ...Object.fromEntries(
        within("header").map(({ name }) => [
          name,
          // Nearly any precondition ends a request before its body is looked at.
          name.startsWith("If-")
            ? sometimes(sometimes(fc.oneof(headerText, fc.constantFrom("*", '"a"', 'W/"a", "b"'))))
            : fc.oneof(fc.constant(undefined), headerText),
        ]),
      ),
    });
  }

  function body() {
    const schema = operation.requestBody?.content["application/json"].schema;
    if (!schema) return operation.method === "GET" ? fc.constant(undefined) : sometimes(awkwardValue);
    const samples = known.bodies[operation.operationId] ?? [{}];
    const near = fc.oneof(...samples.map((sample) => varied(sample, schema)));
    return mostly(fc.oneof(near, near, fitting(schema)), fc.oneof(awkwardValue, fc.constant(undefined)));
  }

  const encoding = mostly(
    fc.constant("json"),
    fc.constantFrom("yaml", "yaml", "cut short", "not UTF-8", "mislabelled"),
  );
  return fc.record({ params: params(), query: query(), headers: headers(), body: body(), encoding });
}
