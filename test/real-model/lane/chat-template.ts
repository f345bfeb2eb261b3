import { readFileSync } from "node:fs";

/**
 * ChatML with tools, for llama.cpp (Jinja) or Ollama (Go). SmolLM2's own template leaves tools out. When a request has
 * tools, this one names them and shows made-up calls of other tools, which even a very small model then imitates.
 * It leaves their schemas out, since those differ between APIs by enough to change what such a model does.
 */
export function chatTemplate(language: "jinja" | "gotmpl"): string {
  return read(`chat-template.${language}`).replace("EXAMPLE_CALLS", read("example-calls.txt"));
}

function read(name: string): string {
  return readFileSync(new URL(name, import.meta.url), "utf8");
}
