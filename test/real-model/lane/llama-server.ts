import { chatTemplate } from "./chat-template.ts";
import { type ModelServer, modelServer, numbersIn, startProgram, sum, type Tally } from "./program.ts";
import { GGUF, MODEL } from "./toolchain.ts";

export async function startLlamaServer(): Promise<ModelServer> {
  const program = await startProgram("llama-server", "/health", (port) => ({
    args: [
      ...["--host", "127.0.0.1", "--port", String(port), "--no-webui", "--offline"],
      ...["--model", GGUF, "--alias", MODEL, "--jinja", "--chat-template", chatTemplate("jinja")],
      // One thread, because two test files run at once, and threads that share a core spend their time waiting.
      ...["--ctx-size", "4096", "--parallel", "1", "--threads", "1"],
    ],
    env: { MKL_NUM_THREADS: "1" },
  }));
  return modelServer(program, tally);
}

function tally(log: string): Tally {
  const outputTokens = sum(numbersIn(log, /^ +eval time = .*?\/ +(\d+) tokens/gm));
  const held = numbersIn(log, /stop processing: n_tokens = (\d+)/g);
  return {
    calls: numbersIn(log, /task (\d+) \| processing task/g).length,
    held,
    // A slot ends up holding the whole prompt, cached or not, and every generated token but the last.
    inputTokens: sum(held) + held.length - outputTokens,
    outputTokens,
  };
}
