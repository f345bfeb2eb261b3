import { z } from "zod";
import { inexactInputs } from "../../../base/numbers.ts";
import { parseWith } from "../../../base/problem.ts";
import { readDocument } from "../../../protocol/document.ts";
import { invalid, type LocatedProblem, type Trace } from "../failure.ts";
import { readTextFile } from "./text-file.ts";

export type DocumentFile = {
  value: unknown;
  /** Adds the file, line and column of a problem's path. */
  locate: Trace;
};

/** A YAML or JSON file. */
export async function readDocumentFile(file: string): Promise<DocumentFile> {
  return parseDocumentFile(file, await readTextFile(file));
}

export function parseDocumentFile(file: string, text: string): DocumentFile {
  const document = readDocument(text);
  if (!document.ok) {
    const lines = text.split(/\r\n?|\n/);
    throw invalid(document.problems.map((problem) => ({ ...withPasteHint(problem, lines), file })));
  }
  const locate: Trace = (problem) => ({ ...problem, ...document.locate([problem])[0], file });

  // What JSON can't carry, such as `.inf`, would reach the API as something else.
  const sendable = parseWith(z.unknown(), document.value);
  if (!sendable.ok) throw invalid(sendable.problems.map(locate));
  const rounded = inexactInputs(document.rounded());
  if (rounded.length > 0) throw invalid(rounded.map(locate));
  return { value: document.value, locate };
}

/** Adds a hint about debris from pasting, such as a Markdown fence, which the parser's message wouldn't name. */
function withPasteHint(problem: LocatedProblem, lines: string[]): LocatedProblem {
  const line = lines[(problem.line ?? 0) - 1] ?? "";
  const hinted = (hint: string): LocatedProblem => ({ ...problem, message: `${problem.message}; ${hint}` });
  if (line.startsWith("```")) return hinted("remove the Markdown fence");
  return line.includes("\u00a0") ? hinted("this line has a no-break space, which is not a space to YAML") : problem;
}

/**
 * Types a user's document as a request body without checking it; never read the result. The API validates it, since it
 * lists every problem at once and may know keys that this version doesn't.
 */
export function uncheckedBody<Body>(document: unknown): Body {
  return z.custom<Body>().parse(document);
}
