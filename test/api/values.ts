import fc from "fast-check";
import { resolved } from "./description.ts";

const AWKWARD_TEXT = [
  ...["", " ", "\n", "\0", "\ud800", "語😀", "a".repeat(65), "a".repeat(2500), "語".repeat(400)],
  ...[
    "__proto__",
    "constructor",
    "toString",
    "null",
    "true",
    "NaN",
    "Infinity",
    "-1",
    "0",
    "1.5",
    "1e21",
    "99999999999",
  ],
  ...[".", "..", "../a", "a/b", "a//b", "a#b", "a:b", "a.b", "a=b", "a,b", "*", "%", "'\"\\", "(", "$&"],
  ...[
    "{{",
    "{{a}}",
    "{{input.constructor}}",
    "{{a.b.c}}",
    "nodes.a.__proto__",
    "nodes.constructor.prompt",
    "a: &a [*a]",
  ],
  ...["0 0 30 2 *", "* * * * * *", "2020-01-01T00:00:00Z", "9999-12-31T23:59:59-23:59"],
];
const AWKWARD_NUMBERS = [0, -1, 0.5, 1e-300, 2 ** 31, 1e8, Number.MAX_SAFE_INTEGER, 2 ** 53, 1e300];

export const awkwardText = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD_TEXT) },
  fc.string({ unit: "binary" }),
);

/** Any JSON, with no regard for a schema. */
export const awkwardValue = fc.oneof(
  awkwardText,
  fc.constantFrom(...AWKWARD_NUMBERS, null, true, [], {}, [[]], [null]),
  fc.constantFrom("x".repeat(450_000), JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`)),
  fc.dictionary(awkwardText, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }),
);

export function mostly<T>(usual: fc.Arbitrary<T>, ...others: fc.Arbitrary<T>[]) {
  return fc.oneof({ weight: 7 * others.length, arbitrary: usual }, ...others);
}

const byPattern = new Map<string, fc.Arbitrary<string>>();

/** fast-check takes long to prepare a pattern that allows any character. */
function matching(pattern: RegExp): fc.Arbitrary<string> {
  if (!byPattern.has(pattern.source)) byPattern.set(pattern.source, fc.stringMatching(pattern));
  return byPattern.get(pattern.source);
}

/** Values for a description's schemas. `words` holds what exists, under the name of the field that would name it. */
export function valuesOf(description, words: Record<string, string[]>) {
  const names = [...new Set(Object.values(words).flat())];

  function textFor(schema, field: string) {
    const pattern = new RegExp(schema.pattern ?? "", "u");
    const fits = (text: string) =>
      pattern.test(text) && text.length >= (schema.minLength ?? 0) && text.length <= (schema.maxLength ?? Infinity);
    const among = (texts: string[]) => (texts.some(fits) ? [fc.constantFrom(...texts.filter(fits))] : []);
    const own = among(Object.hasOwn(words, field) ? words[field] : []);
    const others = [...among(names), ...among(AWKWARD_TEXT)];
    // fast-check can't follow a lookahead.
    if (schema.pattern && !schema.pattern.includes("(?!")) others.push(matching(pattern));
    if (!schema.pattern) others.push(fc.string({ minLength: schema.minLength, maxLength: schema.maxLength }));
    return own.length > 0 ? mostly(own[0], fc.oneof(...others)) : fc.oneof(...others);
  }

  function numberFor({ type, exclusiveMinimum = -1, minimum = exclusiveMinimum + 1, maximum = 1e300 }) {
    const small = fc.integer({ min: Math.ceil(minimum), max: Math.ceil(minimum) + 2 }).map((n) => Math.min(n, maximum));
    const edges = fc.constantFrom(minimum, maximum);
    return fc.oneof(small, small, edges, ...(type === "number" ? [fc.double({ min: 0, max: 1, noNaN: true })] : []));
  }

  function objectFor(schema, field: string) {
    const { properties, required = [], propertyNames = {}, additionalProperties = {} } = schema;
    if (!properties) return fc.dictionary(textFor(propertyNames, field), fitting(additionalProperties), { maxKeys: 2 });
    const fields = Object.entries(properties).map(([name, property]) => {
      const value = fitting(property, name);
      return [name, required.includes(name) ? value : fc.oneof(value, fc.constant(undefined), fc.constant(undefined))];
    });
    return fc.record(Object.fromEntries(fields));
  }

  const expanding = new Set<string>();

  /** A value that fits the schema, or nearly. A schema inside itself is expanded only when a value gets that deep. */
  function fitting(given, field = ""): fc.Arbitrary<unknown> {
    if (expanding.has(given.$ref)) return fc.constant(null).chain(() => fitting(given, field));
    if (given.$ref) expanding.add(given.$ref);
    const values = valuesFor(resolved(description, given), field);
    expanding.delete(given.$ref);
    return values;
  }

  function valuesFor(schema, field: string): fc.Arbitrary<unknown> {
    const options =
      schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
    if (options) return fc.oneof(...options.map((option) => fitting(option, field)));
    if ("const" in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
    switch (schema.type) {
      case "string":
        return textFor(schema, field);
      case "integer":
      case "number":
        return numberFor(schema);
      case "boolean":
        return fc.boolean();
      case "null":
        return fc.constant(null);
      case "object":
        return objectFor(schema, field);
      case "array": {
        if (schema.prefixItems) return fc.tuple(...schema.prefixItems.map((item) => fitting(item, field)));
        const { items = {}, minItems: minLength = 0, maxItems = Infinity } = schema;
        return fc.array(fitting(items, field), { minLength, maxLength: Math.min(minLength + 2, maxItems) });
      }
      default:
        return fc.oneof(fc.constantFrom(...names), awkwardValue);
    }
  }

  /** `sample` with one change at any depth, which may or may not fit. This gets past checks that chance never would. */
  function varied(sample, given, field = ""): fc.Arbitrary<unknown> {
    const whole = resolved(description, given);
    const replaced = fc.oneof(fitting(whole, field), fitting(whole, field), awkwardValue);
    if (typeof sample !== "object" || sample === null) return replaced;

    const options = (whole.anyOf ?? whole.oneOf ?? [whole]).map((option) => resolved(description, option));
    const isItsCase = ({ type, properties }) =>
      type === (Array.isArray(sample) ? "array" : "object") &&
      Object.keys(properties ? sample : {}).every(
        (name) => name in properties && (properties[name].const ?? sample[name]) === sample[name],
      );
    const { properties = {}, items, additionalProperties } = options.find(isItsCase) ?? {};
    const withField = (name: string, value) =>
      Array.isArray(sample) ? sample.with(Number(name), value) : { ...sample, [name]: value };
    const changeOf = (name: string) =>
      varied(
        sample[name],
        properties[name] ?? items ?? (additionalProperties || {}),
        name in properties ? name : field,
      ).map((value) => withField(name, value));

    const present = Object.keys(sample);
    const absent = Object.keys(properties).filter((name) => !present.includes(name));
    const changes = [present, absent]
      .filter((list) => list.length > 0)
      .map((list) => fc.constantFrom(...list).chain(changeOf));
    if (present.length === 0 || Array.isArray(sample)) return fc.oneof(replaced, ...changes, ...changes);
    const one = fc.constantFrom(...present);
    const dropped = one.map((name) => withField(name, undefined));
    const copied = fc.tuple(one, awkwardText).map(([name, as]) => withField(as, sample[name]));
    return mostly(fc.oneof(...changes), fc.oneof(replaced, dropped, copied));
  }

  return { fitting, varied };
}
