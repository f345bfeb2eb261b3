// A result's texts, as the CSV, the terminal, the report and the console all show them.

export const TEXT_COLUMNS = ["input", "output", "expected", "reason"] as const;
export type TextColumn = (typeof TEXT_COLUMNS)[number];

type Values = Record<string, unknown>;

export type Texts = {
  input?: Values;
  output?: string | null;
  fields?: Values;
  error?: string;
  expected?: Values;
  reason?: Values;
  clipped?: boolean;
  deleted?: boolean;
};

export const DELETED = "Its run has been deleted, and its texts with it.";

function written(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** For one cell of a table: a single value as it is, and several as a JSON object. */
export function columnText(texts: Texts, column: TextColumn): string {
  const asText = (values: Values = {}): string => {
    const [only, ...others] = Object.values(values);
    return others.length > 0 ? JSON.stringify(values) : written(only ?? "");
  };
  if (column !== "output") return asText(texts[column]);
  const { output, fields = {} } = texts;
  return [output, Object.keys(fields).length > 0 && JSON.stringify(fields)].filter(Boolean).join("\n\n");
}

/** For a person: each text that there is, under a heading. */
export function headedTexts({
  input,
  output,
  fields,
  error,
  expected,
  reason,
}: Texts): [heading: string, text: string][] {
  const named = (heading: string, values: Values = {}): [string, string][] =>
    Object.entries(values).map(([name, value]) => [
      name.toLowerCase() === heading.toLowerCase() ? heading : `${heading} ${name}`,
      written(value ?? ""),
    ]);
  const all: [string, string][] = [
    ...named("Input", input),
    ["Output", output ?? ""],
    ...named("Field", fields),
    ["Error", error ?? ""],
    ...named("Expected", expected),
    ...named("Reason for", reason),
  ];
  return all.filter(([, text]) => text.trim() !== "");
}
