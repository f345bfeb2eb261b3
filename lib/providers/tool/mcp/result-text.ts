import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isObject } from "../../../base/json.ts";
import { quoteInexact } from "../../../base/numbers.ts";
import { binaryPart, resourceLink } from "../wording.ts";

/** What the model reads of a result: its parts, and then its structured content unless the parts already hold that. */
export function resultText({ content, structuredContent }: CallToolResult): string {
  const texts = content.map(partText).filter((text) => text !== "");
  const isNew = structuredContent !== undefined && !holds(texts, structuredContent);
  return [...texts, ...(isNew ? [JSON.stringify(structuredContent)] : [])].join("\n");
}

/** Structured content is an object, so servers wrap a plain value or a list, as `{ result: … }` for one. */
function holds(texts: string[], data: unknown): boolean {
  const values = texts.map(parsed);
  const wrapped = isObject(data) && Object.keys(data).length === 1 ? Object.values(data) : [];
  const forms = [...texts, ...values, texts, values];
  return [data, ...wrapped].some((value) => forms.some((form) => isDeepStrictEqual(form, value)));
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(quoteInexact(text));
  } catch {
    return text;
  }
}

function partText(part: ContentBlock): string {
  switch (part.type) {
    case "text":
      return part.text;
    case "resource":
      return "text" in part.resource ? part.resource.text : binaryPart(part.type, part.resource.mimeType);
    case "resource_link":
      return resourceLink(part.name, part.uri);
    default:
      return binaryPart(part.type, part.mimeType);
  }
}
