// esbuild plugins that leave out of a Lambda's bundle what no bundler can tell is unused.
import { readFile } from "node:fs/promises";

/** zod exports its messages in fifty languages, half of its weight, in a way that no bundler can shake out. */
export const ENGLISH_ZOD = {
  name: "english-zod",
  setup: (plugin) =>
    plugin.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** The providers that lib/model/price.ts looks up, and those whose prices Azure falls back on. */
const PRICED = ["openai", "azure", "anthropic", "aws", "google", "deepseek", "x-ai", "moonshotai"];

/** The price catalogue opens with a list of some forty providers. Should its layout change, it is bundled whole. */
export const OWN_PRICES = {
  name: "own-prices",
  setup: (plugin) =>
    plugin.onLoad({ filter: /genai-prices[\\/]dist[\\/]index\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace(/^const \w+ = \[\n.*?^\]/ms, (providers) =>
        providers.replace(/^ {2}\{\n {4}id: "(.+?)",\n.*?^ {2}\},?\n/gms, (entry, id) =>
          PRICED.includes(id) ? entry : "",
        ),
      ),
    })),
};
