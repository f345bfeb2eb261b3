import { once } from "node:events";
import { stat } from "node:fs/promises";
import { request } from "node:http";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findHolder } from "../../../lib/hosts/local/holder.ts";
import { writePrivate } from "../../../lib/platform/local/files.ts";
import { startLocalDeployment } from "../../support/deployment.ts";
import { useWorld } from "../../support/world.ts";

const { api, deployment } = useWorld(() =>
  startLocalDeployment({
    env: { OPENAI_API_KEY: "sk-from-the-environment", OPENAI_BASE_URL: "http://127.0.0.1:9/v1" },
  }),
);

async function statusWith(headers: Record<string, string>) {
  const [response] = await once(request(`${deployment().url}/health`, { headers }).end(), "response");
  return response.resume().statusCode;
}

test("a web page can't reach the API, by its own origin or by a name that points at loopback", async () => {
  expect(await statusWith({ origin: deployment().url })).toBe(200);
  expect(await statusWith({ origin: "https://pages.example" })).toBe(403);
  expect(await statusWith({ origin: "http://127.0.0.1:1" })).toBe(403);
  expect(await statusWith({ host: "localhost.pages.example" })).toBe(403);
});

test("files that hold keys are their owner's alone", async () => {
  for (const file of ["secrets.json", "server.json"]) {
    expect((await stat(join(deployment().folder, file))).mode & 0o777).toBe(0o600);
  }
});

test("the environment gives connections, whose keys are neither stored nor shown", async () => {
  const connections = await api.list("/v1/connections");
  expect(connections.map(({ name, preset }) => [name, preset])).toEqual([
    ["bedrock", true],
    ["fake", false],
    ["ollama", true],
    ["openai", true],
  ]);
  expect(JSON.stringify(connections)).not.toContain("sk-from");
  expect((await api.send("DELETE", "/v1/connections/openai")).status).toBe(409);
});

test("one backend holds a folder, and a note left by another instance isn't believed", async () => {
  const { folder } = deployment();
  await expect(startLocalDeployment({ folder })).rejects.toThrow("Another process holds");
  const holder = await findHolder(folder);
  expect(holder).toMatchObject({ url: deployment().url, apiKey: deployment().apiKey });

  await writePrivate(join(folder, "server.json"), JSON.stringify({ ...holder, instance: "earlier" }));
  expect(await findHolder(folder)).toBeUndefined();
});
