import { expect, onTestFinished, test } from "vitest";
import { linesOf } from "../../support/api.ts";
import { startEverythingServer } from "../../support/everything-server.ts";
import type { Tally } from "./program.ts";
import { on, type World } from "./world.ts";

/** At temperature 0 a model carries this on until it is stopped. */
const ENDLESS = `Continue the list:\n${Array.from({ length: 30 }, (_, index) => index + 1).join(", ")},`;

type Usage = { modelCalls: number; inputTokens: number; outputTokens: number };

/** Waits, since the log may arrive after the reply. */
export async function expectSameCounts(usage: Usage, tally: () => Tally): Promise<void> {
  const { modelCalls, inputTokens, outputTokens } = usage;
  expect(outputTokens).toBeGreaterThan(0);
  await expect
    .poll(() => ({ outputTokens, ...tally() }), { timeout: 30_000 })
    .toMatchObject({ calls: modelCalls, inputTokens, outputTokens });
}

/**
 * What depends on the wire format, and so is run for each API that a server speaks. The critic always uses the
 * connection `chat`: the model can't write a verdict unless it is held to a schema, which only that API enforces.
 */
export function formatScenarios({ api, server, relay }: World, connection: string): void {
  test("a chain passes on its text, a critic's verdict is read, and the tokens are the server's count", async () => {
    const tally = server().watch();
    const run = await api.run({
      ...on(connection),
      nodes: {
        namer: { prompt: "Name a colour." },
        writer: {
          prompt: "Name a fruit of that colour.",
          critic: {
            ...on("chat", { maxTokens: 200, structured: true }),
            prompt: "Approve any fruit.",
            onExhausted: "accept",
          },
        },
      },
      edges: [["namer", "writer"]],
    });

    expect(run).toMatchObject({ status: "completed", error: null, scripted: false });
    const [namer, writer] = await Promise.all([api.node(run.id, "namer"), api.node(run.id, "writer")]);
    expect(namer.output).toMatch(/\w/);
    expect(writer.prompt).toContain(namer.output.trim());
    expect(writer.critic).toMatchObject({ approved: writer.attempts === 1 ? true : null });
    expect(run.output).toBe(writer.output);
    await expectSameCounts(run.usage, tally);
  });

  test("the model calls a tool of the reference MCP server, and is called again after its result", async () => {
    const mcp = await startEverythingServer();
    onTestFinished(mcp.close);
    await api.ok("PUT", "/v1/connections/ref", { type: "mcp", baseUrl: mcp.url });
    const tally = server().watch();
    const run = await api.run({
      ...on(connection, { maxTokens: 64 }),
      nodes: { caller: { prompt: 'Call echo with message "hello".', tools: ["ref/echo"] } },
    });

    expect(run).toMatchObject({ status: "completed", error: null });
    const [asking, call, answering] = await api.steps(run.id, "caller");
    expect(call).toMatchObject({ type: "tool_call", name: "echo", isError: false });
    expect(call.result).toBe(`Echo: ${JSON.parse(call.arguments).message}`);
    expect(answering.usage.inputTokens).toBeGreaterThan(asking.usage.inputTokens);
    await expectSameCounts(run.usage, tally);
  });

  test("a cancel in mid-stream makes the server stop generating", async () => {
    const tally = server().watch();
    const abandoned = relay().abandoned();
    const streaming = relay().midStream("Continue the list");
    const maxTokens = 800;
    const id = await api.start({ ...on(connection, { maxTokens }), nodes: { counter: { prompt: ENDLESS } } });
    await streaming;

    expect((await api.cancel(id)).status).toBe("cancelled");

    // The server works on one call at a time, so it answers this one only when it is done with the other.
    await api.run({ ...on(connection, { maxTokens: 1 }), nodes: { next: { prompt: "Say hello." } } });
    await expect.poll(() => tally().held[0], { timeout: 30_000 }).toBeLessThan(maxTokens);
    expect(relay().abandoned()).toBe(abandoned + 1);
    expect(await api.get(`/v1/runs/${id}`)).toMatchObject({ status: "cancelled", usage: { modelCalls: 0 } });
  });
}

/** What is the same in every wire format, and so is run once for each server. */
export function teamScenarios({ api, server, relay, killAndRestart }: World, connection: string): void {
  test("a supervisor's brief reaches its workers, and their reports reach it", async () => {
    const tally = server().watch();
    const run = await api.run({
      ...on(connection),
      strategy: "supervisor",
      nodes: {
        boss: { prompt: "Plan a picnic." },
        cook: { prompt: "Name a food." },
        guide: { prompt: "Name a place." },
      },
      edges: [
        ["boss", "cook"],
        ["boss", "guide"],
      ],
    });

    expect(run).toMatchObject({ status: "completed", error: null, usage: { modelCalls: 4 } });
    const transcript = await api.transcript(run.id);
    const finalCall = (await api.steps(run.id, "boss")).at(-1);
    for (const id of ["cook", "guide"]) {
      const worker = await api.node(run.id, id);
      const brief = transcript.find(({ from, to }) => from === "boss" && to === id).parts[0].text;
      expect([brief, worker.output]).toEqual([expect.stringMatching(/\w/), expect.stringMatching(/\w/)]);
      expect(worker.prompt).toContain(brief.trim());
      expect(finalCall.prompt).toContain(worker.output.trim());
    }
    await expectSameCounts(run.usage, tally);
  });

  test("the lead asks a peer through its tool, and the peer answers", async () => {
    const tally = server().watch();
    const run = await api.run({
      ...on(connection, { maxTokens: 64 }),
      strategy: "peer",
      nodes: {
        host: { lead: true, prompt: 'Call ask_guide with question "route".' },
        // Left to itself, the guide is as likely to start a tool call as to answer, and rounding decides which.
        guide: {
          system: "Give a concise, objective summary of the text.",
          prompt: "The route goes north, along the river.",
          settings: { maxTokens: 12 },
        },
      },
      edges: [["host", "guide"]],
      limits: { peerCalls: 2 },
    });

    expect(run).toMatchObject({ status: "completed", error: null });
    const lines = linesOf(await api.transcript(run.id));
    expect(lines).toEqual(["user>host", "host>guide", "guide>host:completed", "host>user"]);
    await expectSameCounts(run.usage, tally);
  });

  test("after kill -9 in mid-stream, only the call in flight is sent again", async () => {
    const tally = server().watch();
    const streaming = relay().midStream("Continue the list");
    const id = await api.start({
      ...on(connection),
      nodes: {
        first: { prompt: "Name a colour." },
        second: { prompt: `{{previous}}\n${ENDLESS}`, settings: { maxTokens: 48 } },
        third: { prompt: "Say goodbye." },
      },
      edges: [["first", "second", "third"]],
    });
    await streaming;

    await killAndRestart();

    expect(await api.wait(id)).toMatchObject({ status: "completed", usage: { modelCalls: 3 } });
    await expect.poll(tally, { timeout: 30_000 }).toMatchObject({ calls: 4 });
  });
}
