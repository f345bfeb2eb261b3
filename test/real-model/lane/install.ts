import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { copyFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { installFromConda } from "../../../scripts/conda.js";
import { startOllamaProgram } from "./ollama.ts";
import { CACHE, GGUF, MODEL, PACKAGES, pathOf, REPOSITORY } from "./toolchain.ts";

/** Fetched one at a time and by name, since a mirror of the hub may not list a repository's files. */
const FILES = ["config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"];

/** Installs the servers, downloads the model and converts it, unless an earlier run has done so. */
export default async function install(): Promise<void> {
  for (const [program, spec] of Object.entries(PACKAGES)) installFromConda(join(CACHE, program), [spec], spec);
  if (existsSync(GGUF)) return;

  console.error(`Downloading ${REPOSITORY} and converting it to GGUF…`);
  const weights = join(CACHE, MODEL);
  download(weights);
  const ollama = await startOllamaProgram();
  try {
    await ollama.create(`FROM ${weights}`, "--quantize", "q8_0");
    const [, blob] = /^FROM (.+)$/m.exec(await ollama.command("show", MODEL, "--modelfile"));
    await copyFile(blob, `${GGUF}.part`);
    await rename(`${GGUF}.part`, GGUF);
  } finally {
    await ollama.close();
  }
  await rm(weights, { recursive: true });
}

/** The client gets only the variables that say how to reach the hub, and so no token. */
function download(folder: string): void {
  const network = Object.entries(process.env).filter(([name]) =>
    /^(HF_HUB_.*|HF_ENDPOINT|SSL_CERT_.*|(https?|no)_proxy)$/i.test(name),
  );
  const env = { ...Object.fromEntries(network), HOME: join(folder, ".home"), HF_HUB_DISABLE_TELEMETRY: "1" };
  for (const file of FILES) {
    execFileSync(pathOf("hf"), ["download", REPOSITORY, file, "--local-dir", folder], { env, stdio: ["ignore", 2, 2] });
  }
}
