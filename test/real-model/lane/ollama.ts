import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { chatTemplate } from "./chat-template.ts";
import {
  type ModelServer,
  modelServer,
  numbersIn,
  type RunningProgram,
  startProgram,
  sum,
  type Tally,
} from "./program.ts";
import { GGUF, MODEL, pathOf } from "./toolchain.ts";

/** Small, so that a prompt that overflows it is quick to read. */
export const OLLAMA_CONTEXT = 1024;

type Ollama = RunningProgram & {
  /** Runs the `ollama` command against this server, and returns what it printed. */
  command(...args: string[]): Promise<string>;
  create(modelfile: string, ...flags: string[]): Promise<void>;
};

/** Ollama with no models. */
export async function startOllamaProgram(): Promise<Ollama> {
  const program = await startProgram("ollama", "/api/version", (port) => ({
    args: ["serve"],
    // Only its debug log has each prompt's length.
    env: { OLLAMA_HOST: `127.0.0.1:${port}`, OLLAMA_NO_CLOUD: "1", OLLAMA_DEBUG: "1" },
  }));
  const command = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(pathOf("ollama"), args, { cwd: program.home, env: program.env })).stdout;
  return {
    ...program,
    command,
    async create(modelfile, ...flags) {
      await writeFile(join(program.home, "Modelfile"), modelfile);
      await command("create", MODEL, ...flags);
    },
  };
}

export async function startOllama(): Promise<ModelServer> {
  const ollama = await startOllamaProgram();
  const modelfile = [
    `FROM ${GGUF}`,
    `TEMPLATE """${chatTemplate("gotmpl")}"""`,
    `PARAMETER num_ctx ${OLLAMA_CONTEXT}`,
    "PARAMETER num_thread 1",
    // Repeatable even for `connection test`, which sets no temperature.
    "PARAMETER top_k 1",
  ];
  await ollama.create(modelfile.join("\n")).catch(async (error: unknown) => {
    await ollama.close();
    throw error;
  });
  return modelServer(ollama, tally);
}

function tally(log: string): Tally {
  const prompts = numbersIn(log, /msg="loading cache slot".* prompt=(\d+)/g);
  const held = numbersIn(log, /msg="loading cache slot".* cache=(\d+)/g).slice(1);
  return { calls: prompts.length, held, inputTokens: sum(prompts) };
}
