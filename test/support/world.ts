import { afterAll, beforeAll, beforeEach } from "vitest";
import { apiOf } from "./api.ts";
import { type Deployment, startDeployment } from "./deployment.ts";
import { FakeProvider } from "./fake-provider/index.ts";

export const PRICES = { model: { inputPerMTok: 1, outputPerMTok: 2 } };

/** One deployment for a test file, with a fake provider behind the connection `fake`, reset for each test. */
export function useWorld<D extends Deployment = Deployment>(start = startDeployment as () => Promise<D>) {
  let deployment: D;
  const fake = new FakeProvider(() => "");
  const api = apiOf(() => deployment);

  beforeAll(async () => {
    [deployment] = await Promise.all([start(), fake.start()]);
    await api.ok("PUT", "/v1/connections/fake", { ...fake.connection(), prices: PRICES });
  });
  beforeEach(() => {
    fake.calls.length = 0;
    fake.respond = (call) => `${call.system} says so`;
  });
  afterAll(async () => {
    await fake.close();
    await deployment?.close();
  });

  return {
    api,
    fake,
    deployment: () => deployment,
    /** Who called the model, in order. */
    callers: () => fake.calls.map((call) => call.system),
    /** Everything stored under a table partition and a blob folder, as text. */
    async stored(partition: string, folder: string) {
      const texts = [...(await deployment.objects(folder)).values()];
      for await (const item of deployment.platform.table.query({ partition })) texts.push(JSON.stringify(item));
      return texts;
    },
  };
}
