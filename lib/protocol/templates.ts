import { isObject } from "../base/json.ts";
import type { ProtocolNode } from "./schema.ts";

export type Template = { keys: (string | number)[]; text: string };

function* stringsIn(value: unknown, keys: Template["keys"]): Generator<Template> {
  if (typeof value === "string") yield { keys, text: value };
  const entries = Array.isArray(value) ? value.entries() : Object.entries(isObject(value) ? value : {});
  for (const [key, inner] of entries) yield* stringsIn(inner, [...keys, key]);
}

/** Every text of a node that may hold references, with the keys that lead to it. */
export function templatesOf(node: ProtocolNode): Template[] {
  if (node.type === "tool") return [...stringsIn(node.arguments, ["arguments"])];
  if (node.type === "protocol") return [...stringsIn(node.input, ["input"])];
  if (node.type === "person") return [{ keys: ["prompt"], text: node.prompt }];
  if (node.type !== "agent") return [];
  const { system, prompt, critic } = node;
  return [...stringsIn({ system, prompt, critic: { system: critic?.system, prompt: critic?.prompt } }, [])];
}
