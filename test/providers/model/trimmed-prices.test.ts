import { calcPrice, findProvider } from "@pydantic/genai-prices";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { OWN_PRICES } from "../../../scripts/trimming.js";

test("the catalogue as the Lambdas carry it prices every model of Consort's providers as the whole one does", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export { calcPrice, findProvider } from "@pydantic/genai-prices";', resolveDir: process.cwd() },
    plugins: [OWN_PRICES],
    bundle: true,
    format: "cjs",
    write: false,
  });
  const module = { exports: {} };
  new Function("module", outputFiles[0].text)(module);
  const trimmed = module.exports;
  expect(trimmed.findProvider({ providerId: "groq" })).toBeUndefined();

  const providers = ["openai", "azure", "anthropic", "aws", "google"];
  const withFallbacks = providers.flatMap((id) => [
    id,
    ...(findProvider({ providerId: id }).fallback_model_providers ?? []),
  ]);
  const models = [...new Set(withFallbacks)].flatMap((id) =>
    findProvider({ providerId: id }).models.map((model) => model.id),
  );
  const options = { timestamp: new Date("2026-06-01") };
  const pricesBy = (calculate) =>
    providers.flatMap((providerId) =>
      models.map(
        (model) =>
          calculate({ input_tokens: 1000, output_tokens: 100 }, model, { ...options, providerId })?.total_price,
      ),
    );
  const whole = pricesBy(calcPrice);
  expect(whole.filter(Boolean).length).toBeGreaterThan(100);
  expect(pricesBy(trimmed.calcPrice)).toEqual(whole);
});
