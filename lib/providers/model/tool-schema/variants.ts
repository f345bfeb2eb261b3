import { DEFS, distinct, type Schema } from "./repair.ts";

const MAX_VARIANTS = 64;
const MAX_STEPS = 500;

/**
 * Schemas without a `$ref`, `allOf` or `anyOf` of their own, which between them allow all that `schema` does.
 * `followed` holds the references that led here, and gains those that this follows. One that leads back into itself
 * gives only its type. Where there would be too many variants, a constraint is left out.
 */
export function variantsOf(schema: Schema, definitions: Schema["$defs"], followed = new Set<string>()): Schema[] {
  let steps = 0;

  function follow(reference: string, path: ReadonlySet<string>): Schema[] {
    const target = definitions?.[reference.slice(DEFS.length)] ?? {};
    if (path.has(reference)) return [target.type ? { type: target.type } : {}];
    followed.add(reference);
    return expand(target, new Set([...path, reference]));
  }

  function expand({ $ref, $defs: _, allOf = [], anyOf, ...own }: Schema, path: ReadonlySet<string>): Schema[] {
    if (++steps > MAX_STEPS) return [{}];
    const factors = [
      ...($ref ? [follow($ref, path)] : []),
      ...allOf.map((part) => expand(part, path)),
      ...(anyOf ? [anyOf.flatMap((branch) => expand(branch, path))] : []),
    ];
    return factors.reduce(
      (variants, factor) =>
        variants.length > 1 && variants.length * factor.length > MAX_VARIANTS
          ? variants
          : variants.flatMap((variant) => factor.map((other) => both(variant, other))),
      [own],
    );
  }

  return expand(schema, new Set(followed));
}

/** Allows every value that both allow. Where they set the same keyword, the first one wins. */
function both(first: Schema, second: Schema): Schema {
  const merged = { ...second, ...first };
  if (first.required && second.required) merged.required = distinct([...first.required, ...second.required]);
  if (first.properties && second.properties) merged.properties = mergeProperties([first, second], "allOf");
  return merged;
}

/** Every property of these schemas. Differing schemas for one property are combined under `keyword`. */
export function mergeProperties(schemas: Schema[], keyword: "allOf" | "anyOf"): Record<string, Schema> {
  const described = new Map<string, Schema[]>();
  for (const [name, property] of schemas.flatMap(({ properties = {} }) => Object.entries(properties))) {
    described.set(name, [...(described.get(name) ?? []), property]);
  }
  return Object.fromEntries(
    [...described].map(([name, all]) => {
      const [first = {}, ...others] = distinct(all);
      return [name, others.length > 0 ? { [keyword]: [first, ...others] } : first];
    }),
  );
}

/** Adds a constraint to the description, for when the provider won't accept it as a keyword. */
export function withNote(schema: Schema, note: string): Schema {
  return { ...schema, description: schema.description ? `${schema.description}\n${note}` : note };
}
