import { z } from "zod";
import { inexactInputs } from "../../../base/numbers.ts";
import { parseWith } from "../../../base/problem.ts";
import { readDocument } from "../../../protocol/document.ts";
import { invalid, type LocatedProblem } from "../failure.ts";
import { readTextFile } from "./text-file.ts";

export type DocumentFile = {
  value: unknown;
  /** Adds the file, line and column that a fault's path leads to. */
  locate(fault: LocatedProblem): LocatedProblem;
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
  const locate = (fault: LocatedProblem): LocatedProblem => ({ ...fault, ...document.locate([fault])[0], file });

  // What JSON can't carry, such as `.inf`, would reach the API as something else.
  const sendable = parseWith(z.unknown(), document.value);
  if (!sendable.ok) throw invalid(sendable.problems.map(locate));
  const rounded = inexactInputs(document.rounded());
  if (rounded.length > 0) throw invalid(rounded.map(locate));
  return { value: document.value, locate };
}

/** Names what copying from a web page or a chat leaves behind, which the parser's message wouldn't. */
function withPasteHint(fault: LocatedProblem, lines: string[]): LocatedProblem {
  const line = lines[(fault.line ?? 0) - 1] ?? "";
  const hinted = (hint: string): LocatedProblem => ({ ...fault, message: `${fault.message}; ${hint}` });
  if (line.startsWith("```")) return hinted("remove the Markdown fence");
  return line.includes("\u00a0") ? hinted("this line has a no-break space, which is not a space to YAML") : fault;
}

/**
 * Lets a user's document into a request unchecked; never read the result. The API is the judge: it lists every
 * fault at once, and may know keys that this version doesn't.
 */
export function forApiToJudge<Body>(document: unknown): Body {
  return z.custom<Body>().parse(document);
}
