import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { apiOf } from "../support/api.ts";
import { serve } from "../support/cli.ts";
import { type Respond, startFakeProvider } from "../support/fake-provider/index.ts";
import { PRICES } from "../support/world.ts";

/** The built `consort serve` as a process of its own, so that it can get a real `kill -9`. */
export async function killable(respond: Respond) {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  const fake = await startFakeProvider(respond);
  let server = await serve(folder);
  onTestFinished(async () => {
    await server.stop();
    await fake.close();
    await rm(folder, { recursive: true, force: true });
  });
  const api = apiOf(() => server);
  await api.ok("PUT", "/v1/connections/fake", { ...fake.connection(), prices: PRICES });

  return {
    api,
    fake,
    endpoint: () => server,
    callers: () => fake.calls.map((call) => call.system),
    /** `meanwhile` runs while nothing is serving. */
    async killAndRestart(meanwhile: () => void) {
      await server.kill9();
      meanwhile();
      server = await serve(folder);
    },
  };
}
