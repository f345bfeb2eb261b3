import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { z } from "zod";

const MANIFEST = "consort-agents/package.json";
const require = createRequire(import.meta.url);

/** A file that ships with the package, wherever the bundler has put this code. */
export function bundledFile(...segments: string[]): string {
  return join(dirname(require.resolve(MANIFEST)), ...segments);
}

export function packageVersion(): string {
  return z.object({ version: z.string() }).parse(require(MANIFEST)).version;
}
