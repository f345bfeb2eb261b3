// A stdio MCP server, built with the official package. Its first argument is a file to which each of its processes adds its id.
import { spawn } from "node:child_process";
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const note = (pid) => appendFileSync(process.argv[2], `${pid}\n`);
const STUBBORN = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.log("ready")';
let count = 0;

async function startChild(detached) {
  const child = spawn(process.execPath, ["-e", STUBBORN], { detached });
  note(child.pid);
  await new Promise((resolve) => child.stdout.once("data", resolve));
}

const TOOLS = {
  count: () => String(++count),
  env: () => JSON.stringify(process.env),
  flood: () => "x".repeat(13 * 1024 * 1024),
  noise() {
    process.stdout.write('A banner\n{"level":"info"}\nWorking... ');
    process.stderr.write("x".repeat(1024 * 1024));
    return "Heard";
  },
  async children() {
    await Promise.all([startChild(false), startChild(true)]);
    return "Started";
  },
  async crash() {
    await startChild(false);
    process.stderr.write(`Can't reach ${process.env.DATABASE}\n`, () => process.exit(3));
    return new Promise(() => {});
  },
  hang: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0),
};

note(process.pid);
process.stdin.on("end", () => process.exit());
serveStdio(() => {
  const server = new McpServer({ name: "local", version: "1" });
  for (const [name, run] of Object.entries(TOOLS)) {
    server.registerTool(name, {}, async () => ({ content: [{ type: "text", text: await run() }] }));
  }
  return server;
});
