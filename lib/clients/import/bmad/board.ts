import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { MAX_STORIES } from "../../../backlog/schema.ts";
import { quote } from "../../../base/phrases.ts";
import { collect, type Parsed, type Problem, pathOf } from "../../../base/problem.ts";
import { readDocument } from "../../../protocol/document.ts";
import { splitKey } from "./keys.ts";
import { statusOf } from "./statuses.ts";

/** A story's key and status, spelled as the board has them. */
export type Row = { key: string; status: string; line: number };
export type Board = {
  project?: string;
  storyLocation?: string;
  rows: Row[];
  notes: { key: string; message: string }[];
};

type Entry = { key: string; value: unknown; line: number };
type Entries = (node: unknown) => Entry[];

const STORIES = "development_status";
const EPIC_OR_RETROSPECTIVE = /^epic-\d+[a-z]?(\.\d+)?$|^epic-.+-retro(spective)?$/i;

/** Every scalar is read as text, so `1.10` stays apart from `1.1`, and the stories keep the board's order. */
export function readBoard(given: string): Parsed<Board> {
  // To YAML, a pasted line that is indented with no-break spaces isn't indented at all.
  const text = given
    .replace(/^\uFEFF/, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00a0", " ");
  const errors = syntaxProblems(text);
  if (errors.length > 0) return { ok: false, problems: errors };

  const lineCounter = new LineCounter();
  const document = parseDocument(text, { schema: "failsafe", uniqueKeys: false, prettyErrors: false, lineCounter });
  const entriesOf: Entries = (node: unknown): Entry[] => entriesIn(node, document, lineCounter);
  const top = entriesOf(document.contents);
  const [stories, again] = top.filter(({ key }) => key === STORIES);
  const refused = (message: string, line?: number): Parsed<Board> => ({
    ok: false,
    problems: [{ path: STORIES, message, line }],
  });
  if (again) return refused("is given twice; join the two", again.line);
  if (!isMap(stories?.value)) return refused("must be a map from story keys to statuses", stories?.line);

  const { problems, ...found } = readRows(entriesOf(stories.value), entriesOf);
  if (problems.length > 0) return { ok: false, problems: collect(problems) };
  if (found.rows.length === 0) return refused("lists no story, so there is nothing to import", stories.line);
  if (found.rows.length > MAX_STORIES) {
    return refused(`lists ${found.rows.length} stories, and a backlog holds 1,000 at most`, stories.line);
  }
  for (const { key } of top.filter((entry) => splitKey(entry.key).number)) {
    found.notes.push({ key, message: `not indented under ${STORIES}, so left out` });
  }
  const [project, storyLocation] = ["project", "story_location"].map((name) => textAt(top, name) || undefined);
  return { ok: true, value: { project, storyLocation, ...found } };
}

/** `readDocument` limits nesting and aliases. It takes `1.10` for `1.1`, so duplicates are checked later. */
function syntaxProblems(text: string): Problem[] {
  if (text.startsWith("```")) return [{ path: "", message: "remove the Markdown fence", line: 1 }];
  const read = readDocument(text);
  return read.ok ? [] : read.problems.filter(({ line, message }) => line && !message.startsWith("duplicate key"));
}

function readRows(entries: Entry[], entriesOf: Entries): Pick<Board, "rows" | "notes"> & { problems: Problem[] } {
  const rows = new Map<string, Row>();
  const notes: Board["notes"] = [];
  const problems: Problem[] = [];
  for (const { key, value, line } of entries) {
    const fields = entriesOf(value);
    const others = fields.filter((field) => field.key !== "status");
    if (others.length > 0 || isSeq(value)) notes.push({ key, message: "what the board nests under it is left out" });
    if (EPIC_OR_RETROSPECTIVE.test(key)) continue;

    const status = isMap(value) ? textAt(fields, "status") : textOf(value);
    const first = rows.get(key);
    if (!first) rows.set(key, { key, status, line });
    else if ((statusOf(first.status) ?? first.status) === (statusOf(status) ?? status)) {
      notes.push({ key, message: "listed more than once, and imported once" });
    } else {
      const message = `is ${quote(status)} here and ${quote(first.status)} on line ${first.line}; remove one of them`;
      problems.push({ path: pathOf(STORIES, key), message, line });
    }
  }
  return { rows: [...rows.values()], notes, problems };
}

function entriesIn(node: unknown, document: Document, lines: LineCounter): Entry[] {
  const resolved = (part: unknown): unknown => (isAlias(part) ? part.resolve(document) : part);
  return (isMap(node) ? node.items : []).map(({ key, value }) => ({
    key: textOf(resolved(key)),
    value: resolved(value),
    line: lines.linePos((isNode(key) && key.range?.[0]) || 0).line,
  }));
}

function textAt(entries: Entry[], name: string): string {
  return textOf(entries.findLast(({ key }) => key === name)?.value);
}

function textOf(node: unknown): string {
  return isScalar(node) ? String(node.value ?? "").trim() : "";
}
