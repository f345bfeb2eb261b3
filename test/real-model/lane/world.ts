import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";
import { type Api, apiOf } from "../../support/api.ts";
import { type Server, serve } from "../../support/cli.ts";
import type { ModelServer } from "./program.ts";
import { type Relay, startRelay } from "./relay.ts";
import { MODEL } from "./toolchain.ts";

export type World = {
  api: Api;
  server(): ModelServer;
  relay(): Relay;
  consort(): Server;
  /** Kills `consort serve` with SIGKILL, and starts another on its folder. */
  killAndRestart(): Promise<void>;
};

/** The keys of a protocol that runs on the lane's model, repeatably and briefly. */
export function on(connection: string, settings: object = {}): object {
  return { model: `${connection}/${MODEL}`, settings: { temperature: 0, maxTokens: 12, ...settings } };
}

/** A model server and the built `consort serve` for one test file. Each connection is pointed at that server. */
export function useRealModel(start: () => Promise<ModelServer>, connections: Record<string, object>): World {
  let server: ModelServer;
  let relay: Relay;
  let consort: Server;
  let folder: string;
  const api = apiOf(() => consort);

  beforeAll(async () => {
    folder = await mkdtemp(join(tmpdir(), "consort-test-"));
    server = await start();
    relay = await startRelay(server.url);
    consort = await serve(folder);
    for (const [name, connection] of Object.entries(connections)) {
      await api.ok("PUT", `/v1/connections/${name}`, { ...connection, baseUrl: `${relay.url}/v1` });
    }
  });
  afterAll(async () => {
    await consort?.stop();
    relay?.close();
    await server?.close();
    await rm(folder, { recursive: true, force: true });
  });

  return {
    api,
    server: () => server,
    relay: () => relay,
    consort: () => consort,
    async killAndRestart() {
      await consort.kill9();
      consort = await serve(folder);
    },
  };
}
