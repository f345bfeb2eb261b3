import { z } from "zod";
import { isObject } from "../../base/json.ts";
import { quote, startOf } from "../../base/phrases.ts";

export const MAX_CELLS = 1000;
const MAX_PATHS = 400;
const LONGEST_DERIVED_LABEL = 48;

const pathSchema = z
  .string()
  .max(256)
  .regex(/^[\w-]+(\.[\w-]+)*$/, "must be a path in the protocol, such as nodes.profiler.prompt")
  .refine((path) => !path.split(".").includes("__proto__"), '"__proto__" cannot be used as a key');

const labelSchema = z
  .string()
  .regex(/^(?!\s*$).{1,64}$/, "a label is one line of 1 to 64 characters")
  .describe("Names the level in results");

const bindSchema = z
  .array(pathSchema)
  .min(1)
  .max(MAX_PATHS)
  .optional()
  .describe("The paths in the protocol that take the level's value; without it, each level has its own `set`");

const setSchema = z
  .record(pathSchema, z.unknown())
  .refine((set) => Object.keys(set).length <= MAX_PATHS, `must have at most ${MAX_PATHS} entries`)
  .describe("Values by path in the protocol; null removes the key");

const levelSchema = z.union([
  z.strictObject({ label: labelSchema, set: setSchema }),
  z.strictObject({ label: labelSchema, value: z.unknown().describe("What each bound path takes; null removes it") }),
]);
export type Level = z.infer<typeof levelSchema>;

const writtenSchema = z.strictObject({
  levels: z
    .union([z.array(z.unknown()), z.record(z.string(), z.unknown())])
    .describe("A list of values or of { label, value }, or a map from label to value. The first is the reference"),
  bind: bindSchema,
});
type Written = z.infer<typeof writtenSchema>;

/** A level as written, and the key under `levels` at which to report its problems. */
type Entry = { key: string | number; label: unknown; content: unknown };

/** Normalises `levels` to a labelled list, since JSON keeps the order of a list but not of a map. */
export const factorSchema = writtenSchema
  .transform(normalise)
  .pipe(z.strictObject({ levels: z.array(levelSchema).describe("The first is the reference"), bind: bindSchema }));
export type Factor = z.infer<typeof factorSchema>;

function normalise({ levels, bind }: Written, context: z.RefinementCtx): { levels: Level[]; bind?: string[] } {
  const report = (message: string, ...path: PropertyKey[]): void =>
    context.addIssue({ code: "custom", path: ["levels", ...path], message });
  const entries = entriesOf(levels, bind !== undefined);
  if (entries.length === 0 || entries.length > MAX_CELLS) {
    report(`must have 1 to ${MAX_CELLS} levels`);
    return z.NEVER;
  }

  const labels = labelsOf(entries, report);
  const normalised = entries.map(({ key, content }, index): Level => {
    const label = labels[index] ?? "";
    if (bind) {
      if (content === undefined) report("needs a value; null removes the key", key);
      return { label, value: content };
    }
    if (!isObject(content) || Object.keys(content).join() !== "set") {
      report("must be { set: { <path>: <value> } }, since the factor has no `bind`", key);
      return { label, set: {} };
    }
    const set = setSchema.safeParse(content.set);
    for (const issue of set.error?.issues ?? []) {
      const inner = issue.code === "invalid_key" ? issue.issues[0] : issue;
      report(
        inner?.code === "invalid_type" ? "must be an object" : (inner ?? issue).message,
        key,
        "set",
        ...issue.path,
      );
    }
    return { label, set: set.data ?? {} };
  });
  return { levels: normalised, ...(bind && { bind }) };
}

function entriesOf(levels: Written["levels"], isBound: boolean): Entry[] {
  if (!Array.isArray(levels)) return Object.entries(levels).map(([key, content]) => ({ key, label: key, content }));
  return levels.map((item, key) => {
    const keys = isObject(item) ? Object.keys(item).sort().join() : "";
    if (!isObject(item) || keys !== (isBound ? "label,value" : "label,set")) {
      return { key, label: undefined, content: item };
    }
    const label = isScalar(item.label) ? String(item.label) : item.label;
    return { key, label, content: isBound ? item.value : { set: item.set } };
  });
}

/** Explicit labels are kept. A derived one avoids them and earlier ones, so appending a level renames none. */
function labelsOf(entries: Entry[], report: (message: string, key: PropertyKey) => void): string[] {
  const taken = new Set<unknown>();
  for (const { key, label } of entries) {
    if (label === undefined) continue;
    if (!labelSchema.safeParse(label).success) report("a label is one line of 1 to 64 characters", key);
    else if (taken.has(label)) report(`an earlier level has the label ${quote(String(label))}; give each its own`, key);
    taken.add(label);
  }
  const values = new Set<string>();
  return entries.map(({ key, label, content }, index) => {
    if (label !== undefined) return typeof label === "string" ? label : "";
    const value = JSON.stringify(content);
    if (values.has(value)) report("repeats an earlier level", key);
    values.add(value);

    const names = namesFor(content).map(tidy).filter(Boolean);
    const stem = names[0] ?? `level-${index + 1}`;
    let free = [...names, stem].find((name) => !taken.has(name));
    for (let count = 2; free === undefined; count++) if (!taken.has(`${stem}-${count}`)) free = `${stem}-${count}`;
    taken.add(free);
    return free;
  });
}

/** Candidate labels for a value, best first. For a model: its id, then the id with its connection. */
function namesFor(value: unknown): string[] {
  if (value === null) return ["none"];
  if (typeof value === "string") {
    const [, model] = /^[\w.-]+\/(\S+)$/.exec(value) ?? [];
    return model === undefined ? [value] : [model, value];
  }
  if (isScalar(value)) return [String(value)];
  if (Array.isArray(value)) return value.every(isScalar) ? [value.join("+") || "none"] : [];
  const name = isObject(value) ? [value.name, value.model, value.label].find(isScalar) : undefined;
  return name === undefined ? [] : namesFor(name);
}

function tidy(name: string): string {
  return startOf(name.trim().replace(/\s+/g, "-"), LONGEST_DERIVED_LABEL);
}

function isScalar(value: unknown): value is string | number | boolean {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}
