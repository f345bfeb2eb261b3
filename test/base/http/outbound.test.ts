import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer } from "node:tls";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { Session } from "../../../lib/clients/cli/backend/session.ts";
import { download } from "../../../lib/clients/cli/files/download.ts";
import { upload } from "../../../lib/clients/cli/files/upload.ts";
import { postEvent } from "../../../lib/engine/event/post.ts";
import { findAwsCredentials } from "../../../lib/providers/model/providers/aws-credentials.ts";
import { askProvider } from "../../../lib/providers/model/transport.ts";
import { call, httpServer, mcpServer, unaborted } from "../../providers/tool/servers.ts";
import { chain } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";
import { startProxy } from "./proxy-server.ts";

const { api, fake } = useWorld();
afterEach(() => void vi.unstubAllEnvs());

/** Until the test ends, `provider.test` leads to `url`, through a proxy that wants a password. */
async function behindProxy(url: string, login = "ada:p%40ss") {
  const proxy = await startProxy({ "provider.test": url }, "ada:p@ss");
  for (const variable of ["HTTP_PROXY", "HTTPS_PROXY"]) vi.stubEnv(variable, `http://${login}@${proxy.host}`);
  return { ...proxy, url: url.replace(/127\.0\.0\.1:\d+/, "provider.test") };
}

async function tempFile(content: string) {
  const folder = await mkdtemp(join(tmpdir(), "consort-proxy-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, "file"), content);
  return join(folder, "file");
}

test("a remote model is called through the proxy, and one on loopback is not", async () => {
  const proxy = await behindProxy(fake.connection().baseUrl);
  await api.ok("PUT", "/v1/connections/far", { ...fake.connection(), baseUrl: proxy.url });

  expect((await api.run(chain(["a", "b"], { a: { model: "far/model" } }))).status).toBe("completed");
  expect([proxy.seen, fake.calls.length]).toEqual([["POST provider.test"], 2]);
});

test("an MCP server is called through the proxy", async () => {
  const mcp = await mcpServer({ greet: { run: () => "Hi" } }, { style: "stateful" });
  const proxy = await behindProxy(mcp.url);

  expect(await call({ type: "mcp", baseUrl: proxy.url }, "greet")).toMatchObject({ text: "Hi" });
  expect(proxy.seen).toContain("DELETE provider.test");
});

test("webhooks, uploads, downloads and the CLI's requests go through the proxy", async () => {
  const bodies: string[] = [];
  const { url, seen } = await behindProxy(
    await httpServer((response, body) => {
      bodies.push(body);
      response.end('{"items":[]}');
    }),
  );
  const file = await tempFile("rows");
  const event = { id: "e", type: "run.finished", timestamp: "", data: {} } as never;
  const session = new Session({ reach: async () => ({ kind: "remote", url, apiKey: "k" }) } as never, {} as never);

  expect(await postEvent({ url, secret: btoa("a signing secret of some length") }, event, unaborted())).toBeUndefined();
  await upload(file, { url, headers: { "content-length": "4" } } as never, () => {});
  await download(url, file);
  expect(await session.request((client) => client.GET("/v1/connections"))).toEqual({ items: [] });
  expect([bodies[1], await readFile(file, "utf8")]).toEqual(["rows", '{"items":[]}']);
  expect(seen).toEqual(["POST", "PUT", "GET", "GET"].map((method) => `${method} provider.test`));
});

test("AWS credentials are fetched from STS through the proxy", async () => {
  const credentials = "<AccessKeyId>id</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>";
  const result = `<AssumeRoleWithWebIdentityResult><Credentials>${credentials}</Credentials></AssumeRoleWithWebIdentityResult>`;
  const proxy = await behindProxy(await httpServer((response) => response.end(`<Response>${result}</Response>`)));
  const empty = await tempFile("");
  const env = {
    AWS_ACCESS_KEY_ID: undefined,
    AWS_CONFIG_FILE: empty,
    AWS_SHARED_CREDENTIALS_FILE: empty,
    AWS_ENDPOINT_URL: proxy.url,
    AWS_ROLE_ARN: "arn:aws:iam::123456789012:role/test",
    AWS_WEB_IDENTITY_TOKEN_FILE: await tempFile("token"),
  };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);

  expect(await findAwsCredentials(unaborted())).toMatchObject({ accessKeyId: "id", secretAccessKey: "secret" });
  expect(proxy.seen).toEqual(["POST provider.test"]);
});

test("https goes through a tunnel, in which TLS starts with the server's own name", async () => {
  const names: string[] = [];
  const server = createServer({
    SNICallback(name, done) {
      names.push(name);
      done(new Error("This server has no certificate"));
    },
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  const proxy = await behindProxy(`https://127.0.0.1:${(server.address() as AddressInfo).port}`);

  await expect(askProvider(proxy.url)).rejects.toMatchObject({ failure: { type: "transient" } });
  expect([proxy.seen, names]).toEqual([["CONNECT provider.test:443"], ["provider.test"]]);
});

test("a proxy that hangs up on a tunnel is asked once, and the call counts as never sent", async () => {
  const proxy = await behindProxy(fake.connection().baseUrl);

  await expect(askProvider("https://unknown.test")).rejects.toMatchObject({
    interrupted: false,
    failure: { type: "transient", message: expect.stringContaining(`the proxy http://${proxy.host} failed`) },
  });
  expect(proxy.seen).toHaveLength(1);
});

test.each(["http", "https"])(
  "a proxy's refusal of its password blocks an %s call, and doesn't quote it",
  async (scheme) => {
    const proxy = await behindProxy(fake.connection().baseUrl, "ada:wrong");
    const cause = `the proxy http://${proxy.host} answered 407: check the user and password in its URL`;

    await expect(askProvider(`${scheme}://provider.test`)).rejects.toMatchObject({
      failure: { type: "blocked", message: `Could not reach ${scheme}://provider.test: ${cause}` },
    });
  },
);

test("a malformed proxy variable is named at once, and never bypassed", async () => {
  vi.stubEnv("https_proxy", "socks5://proxy.test");
  const message = expect.stringContaining("https_proxy must be an http or https URL");

  await expect(askProvider("https://provider.test")).rejects.toMatchObject({ failure: { type: "refused", message } });
  expect(await call({ type: "mcp", baseUrl: "https://provider.test" }, "tool")).toMatchObject({ text: message });
});
