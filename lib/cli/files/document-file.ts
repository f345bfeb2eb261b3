import { z } from "zod";
import { readDocument } from "../../protocol/document.ts";
import { parseWith } from "../../protocol/problem.ts";
import { type Fault, invalid } from "../failure.ts";
import { readTextFile } from "./text-file.ts";

export type DocumentFile = {
  value: unknown;
  /** Adds the file, line and column that a fault's path leads to. */
  locate(fault: Fault): Fault;
};

/** A YAML or JSON file. */
export async function readDocumentFile(file: string): Promise<DocumentFile> {
  const document = readDocument(await readTextFile(file));
  if (!document.ok) throw invalid(document.problems.map((problem) => ({ ...problem, file })));
  const locate = (fault: Fault): Fault => ({ ...fault, ...document.locate([fault])[0], file });

  // What JSON can't carry, such as `.inf`, would reach the API as something else.
  const sendable = parseWith(z.unknown(), document.value);
  if (!sendable.ok) throw invalid(sendable.problems.map(locate));
  return { value: document.value, locate };
}

/**
 * Lets a user's document into a request unchecked; never read the result. The API is the judge: it lists every
 * fault at once, and may know keys that this version doesn't.
 */
export function forApiToJudge<Body>(document: unknown): Body {
  return z.custom<Body>().parse(document);
}
