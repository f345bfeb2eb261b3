// esbuild plugins that leave out of a bundle what no bundler can tell is unused.
import { readFile } from "node:fs/promises";

/** zod exports its messages in fifty languages, half of its weight, in a way that no bundler can shake out. */
export const ENGLISH_ZOD = {
  name: "english-zod",
  setup: (plugin) =>
    plugin.onLoad({ filter: /zod[\\/]v4[\\/]locales[\\/]index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** The providers that lib/providers/model/price.ts looks up, and those whose prices Azure falls back on. */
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

/** undici's index also loads fetch, WebSocket, caches and mocks. This is the part that lib/base/http/client.ts uses. */
export const SLIM_UNDICI = {
  name: "slim-undici",
  setup: (plugin) =>
    plugin.onLoad({ filter: /node_modules[\\/]undici[\\/]index\.js$/ }, () => ({
      contents: `
        const { prototype } = require("./lib/dispatcher/dispatcher");
        prototype.request = require("./lib/api/api-request");
        prototype.connect = require("./lib/api/api-connect");
        exports.Agent = require("./lib/dispatcher/agent");
        exports.buildConnector = require("./lib/core/connect");`,
    })),
};
