import { experimentSchema } from "../../experiment/design/schema.ts";

const LONGEST = 44;

/** Lower-case words between `separator`, starting with a letter: valid as any kind of name in a protocol file. */
export function slug(text: string, fallback: string, separator: string = "-"): string {
  const words =
    text
      .normalize("NFKD")
      .replace(/\p{M}/gu, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return (/^[a-z]/.test(words[0] ?? "") ? words : [fallback, ...words]).join(separator).slice(0, LONGEST);
}

export function unique(name: string, taken: ReadonlySet<string>): string {
  let candidate = name;
  for (let number = 2; taken.has(candidate); number++) candidate = `${name}_${number}`;
  return candidate;
}

export function isIdentifier(text: string): boolean {
  return /^[A-Za-z][\w-]{0,47}$/.test(text);
}

/** A factor or a metric keeps its name if that is valid as a column of the results table. */
export function columnName(name: string, kind: "factor" | "metric"): string {
  const isAllowed = (text: string): boolean => experimentSchema.shape.metrics.unwrap().keyType.safeParse(text).success;
  return [name, slug(name, kind, "_")].find(isAllowed) ?? slug(`${kind} ${name}`, kind, "_");
}
