import { isObject } from "../../../base/json.ts";
import type { Problem } from "../../../base/problem.ts";
import { readDocument } from "../../../protocol/document.ts";

export type StoryFile = {
  /** All of it, front matter included. */
  text: string;
  title?: string;
  status?: string;
  actions?: unknown;
  /** Where `operator_actions` is written, or would be. */
  actionsLine?: number;
  /** Why the front matter can't be read. */
  problem?: Problem;
};

const FRONT_MATTER = /^\s*---[ \t]*\n(?:.*?\n)??(?=(?:---|\.\.\.)[ \t]*(?:\n|$))/s;
const CODE_BLOCK = /^(```|~~~).*?^\1/gms;
const HEADING = /^#[\t\p{Zs}]+(.+)/mu;
const STORY_NUMBER = /^story +\d[\w.-]{0,20} *[:\p{Pd}] */iu;
/** `Status: done`, in bold or as an item of a list too, or a heading with the status under it. */
const STATUS_LINE = /^(?:[-* ]{0,4}status[* ]{0,3}:|#{2,3} status\b:?\s{0,4})(.*)/im;

export function readStoryFile(given: string): StoryFile {
  const text = given.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n");
  const frontMatter = FRONT_MATTER.exec(text)?.[0] ?? "";
  const body = text.slice(frontMatter.length).replace(CODE_BLOCK, "");
  const read = readDocument(frontMatter);
  const fields = read.ok && isObject(read.value) ? read.value : {};
  const title = textOf(fields.title) ?? textOf(HEADING.exec(body)?.[1]?.replace(/\s/g, " "));
  // What follows a status on its line, such as a date in brackets, is a remark.
  const statusLine = STATUS_LINE.exec(body)?.[1]?.match(/[a-z]+(?:[-_ ][a-z]+)*/i)?.[0];
  return {
    text,
    title: title?.replace(STORY_NUMBER, ""),
    status: textOf(fields.status) ?? statusLine,
    actions: fields.operator_actions,
    actionsLine: read.ok ? read.locate([{ path: "operator_actions", message: "" }])[0]?.line : undefined,
    problem: read.ok ? strayActions(text, fields) : read.problems[0],
  };
}

/** Catches `operator_actions` under unclosed front matter, which would otherwise be read as prose. */
function strayActions(text: string, fields: Record<string, unknown>): Problem | undefined {
  if ("operator_actions" in fields || !/^operator_actions:/m.test(text.replace(CODE_BLOCK, ""))) return undefined;
  return { path: "operator_actions", message: "must be in the front matter, between two lines of --- at the top" };
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}
