import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { extract } from "tar";
import { changeConnectionRecord, listConnectionRecords } from "../../lib/store/connections.ts";
import { apiOf } from "../support/api.ts";
import { startLocalDeployment } from "../support/deployment.ts";
import { startFakeProvider } from "../support/fake-provider/index.ts";
import { raiseFence } from "../support/fence.ts";
import { startMcpServer } from "../support/mcp-server.ts";
import { startSink } from "../support/sink.ts";

/**
 * A backend on a copy of a frozen folder, behind a fence. It starts no work by itself, and the servers that its
 * connections name are long gone, so each is first pointed at a new one. Their secrets stay as they were frozen.
 */
export async function thaw(archive: string, presets?: (uncalledUrl: string) => Map<string, unknown>) {
  const folder = await mkdtemp(join(tmpdir(), "consort-test-"));
  await extract({ file: archive, cwd: folder });
  const fence = raiseFence();
  const fake = await startFakeProvider(({ model }) => (model === "judge" ? '{"score": 4}' : "Said."));
  const mcp = await startMcpServer({ look: { readOnly: true, run: () => "Seen." } }, { apiKey: "dummy-key" });
  const [hook, uncalled, collector] = await Promise.all([204, 400, 204].map((status) => startSink(status)));
  const deployment = await startLocalDeployment({
    folder,
    instrument: (platform) => (presets ? { ...platform, presetConnections: presets(uncalled.url) } : platform),
  });

  const origins = {
    model: fake.url,
    tools: new URL(mcp.url).origin,
    hook: hook.url,
    uncalled: uncalled.url,
    collector: collector.url,
  };
  for (const url of [deployment.url, ...Object.values(origins)]) fence.allow(url);
  const text = await readFile(join(folder, "frozen.json"), "utf8");
  const moves = new Map(Object.entries(JSON.parse(text).origins).map(([name, url]) => [url, origins[name]]));
  const moved = (text: string) => text.replace(/http:\/\/127\.0\.0\.1:\d+/g, (url) => moves.get(url) ?? url);
  for await (const { name } of listConnectionRecords(deployment.platform)) {
    await changeConnectionRecord(deployment.platform, name, (now) => ({ ...now, settings: moved(now.settings) }));
  }

  return {
    frozen: JSON.parse(moved(text)),
    api: apiOf(() => deployment),
    deployment,
    fake,
    mcp,
    hook,
    uncalled,
    collector,
    fence,
    async close() {
      await deployment.close();
      await Promise.all([fake, mcp, hook, uncalled, collector].map((server) => server.close()));
      fence.lift();
      await rm(folder, { recursive: true, force: true });
    },
  };
}

export type Thawed = Awaited<ReturnType<typeof thaw>>;
