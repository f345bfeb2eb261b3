import { isDeepStrictEqual } from "node:util";
import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import { isObject } from "../../../base/json.ts";
import { quoteInexact } from "../../../base/numbers.ts";
import { resultOf, type ToolResult } from "../result.ts";
import { binaryPart, resourceLink } from "../wording.ts";

/** `redact` takes the connection's secrets out of the text. An error's images are left out. */
export function toolResultOf(given: CallToolResult, redact: (text: string) => string): ToolResult {
  const result = resultOf(redact(resultText(given)), given.isError === true);
  const images = result.isError ? [] : given.content.flatMap((part) => imageOf(part) ?? []);
  return images.length > 0 ? { ...result, images: images.map(({ data }) => Buffer.from(data, "base64")) } : result;
}

function imageOf(part: ContentBlock): { data: string; mimeType: string } | undefined {
  if (part.type === "image") return part;
  if (part.type !== "resource" || !("blob" in part.resource)) return undefined;
  const { blob: data, mimeType } = part.resource;
  return mimeType?.startsWith("image/") ? { data, mimeType } : undefined;
}

/** What the model reads of a result: its parts, and then its structured content unless the parts already hold that. */
function resultText({ content, structuredContent, isError }: CallToolResult): string {
  const textOf = (part: ContentBlock): string => {
    const image = isError ? undefined : imageOf(part);
    return image ? `[image (${image.mimeType})]` : partText(part);
  };
  const texts = content.map(textOf).filter((text) => text !== "");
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
