import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm } from "node:fs/promises";
import { createServer, request } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startLocalDeployment } from "../../support/deployment.ts";
import { chain } from "../../support/protocols.ts";
import { useWorld } from "../../support/world.ts";

const { api, fake, deployment } = useWorld(startLocalDeployment);

const KIT = createRequire(import.meta.url).resolve("@modelcontextprotocol/conformance/dist/index.js");
const PRELOAD = new URL("./without-glob.js", import.meta.url).href;

/** The kit can't send a key, so this adds one, and changes nothing else. */
async function startKeyProxy(): Promise<string> {
  const { url, apiKey } = deployment();
  const proxy = createServer((incoming, outgoing) => {
    const headers = { ...incoming.headers, authorization: `Bearer ${apiKey}` };
    const forwarded = request(`${url}/mcp`, { method: incoming.method, headers }, (reply) => {
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    });
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => proxy.close().closeAllConnections());
  return `http://127.0.0.1:${proxy.address().port}/mcp`;
}

/** Each scenario's checks, but for those that only inform. */
async function runKit(url: string) {
  const home = await mkdtemp(join(tmpdir(), "consort-conformance-"));
  onTestFinished(() => rm(home, { recursive: true }));
  const command = ["--import", PRELOAD, KIT, "server", "--url", url, "--suite", "all", "--output-dir", home];
  await once(execFile(process.execPath, command, { cwd: home, env: { HOME: home } }), "close");
  const checks = new Map();
  for (const folder of await readdir(home)) {
    const all = JSON.parse(await readFile(join(home, folder, "checks.json"), "utf8"));
    const scenario = /^server-(.+)-\d{4}-\d\d-\d\dT/.exec(folder)[1];
    checks.set(
      scenario,
      all.filter(({ status }) => status !== "INFO"),
    );
  }
  return checks;
}

test("the conformance scenarios that docs/mcp.md says apply pass, and it accounts for every other", async () => {
  // The kit calls tools of these names.
  const output = { username: "string", email: "string" };
  await api.publish({ name: "test_simple_text", ...chain(["a"]) });
  await api.publish({ name: "test_error_handling", ...chain(["broken"]) });
  await api.publish({ name: "test_tool_with_progress", ...chain(["a", "b"]) });
  await api.publish({
    name: "test_elicitation",
    inputs: { message: "string" },
    nodes: { ask: { type: "person", prompt: "{{input.message}}", output } },
  });
  fake.respond = ({ system }) => (system === "broken" ? { error: { status: 400 } } : "Done.");
  const checks = await runKit(await startKeyProxy());

  const section = (await readFile("docs/mcp.md", "utf8")).split("## Conformance")[1];
  const [applying, others] = section
    .split("The others don't apply")
    .map((text) => [...text.matchAll(/`([a-z0-9*-]+)`/g)].map(([, name]) => name));
  expect(applying).toContain("tools-call-elicitation");
  for (const scenario of applying) {
    const outcomes = checks.get(scenario).map(({ status, errorMessage }) => errorMessage ?? status);
    expect([...new Set(outcomes)], scenario).toEqual(["SUCCESS"]);
  }
  const named = new RegExp(`^(${[...applying, ...others].join("|").replaceAll("*", ".+")})$`);
  expect([...checks.keys()].filter((scenario) => !named.test(scenario))).toEqual([]);
});
