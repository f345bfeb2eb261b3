import { join, resolve } from "node:path";

/** The Hugging Face repository of the model. It must hold one safetensors file and use the ChatML format. */
export const REPOSITORY = process.env.LANE_MODEL ?? "HuggingFaceTB/SmolLM2-135M-Instruct";
/** The model's id at both servers. */
export const MODEL = REPOSITORY.toLowerCase().replace("/", "-");

export const CACHE = resolve(".cache/model-lane");

// Each program has a folder of its own. In a shared one, Ollama loads llama.cpp's copy of ggml and crashes.
export const PACKAGES = {
  "llama-server": "llama.cpp=9222=cpu*",
  ollama: "ollama=0.24.0=cpu*",
  hf: "huggingface_hub=1.32",
};

export type Program = keyof typeof PACKAGES;

export function pathOf(program: Program): string {
  return join(CACHE, program, "bin", program);
}

/** The converted weights, which both servers load. */
export const GGUF = join(CACHE, `${MODEL}-q8_0.gguf`);
