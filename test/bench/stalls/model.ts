import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

export type Model = Awaited<ReturnType<typeof startModel>>;

function event(delta: object, finish_reason: string | null = null): string {
  return `data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`;
}

export function call(index: number, name: string, given: string): object {
  return { tool_calls: [{ index, id: `call_${index}`, type: "function", function: { name, arguments: given } }] };
}

/** Sends a stream's deltas all at once, which the fake provider never does: the server then has no pause between them. */
export async function startModel() {
  const replies: object[][] = [];
  const server = createServer(async (request, response) => {
    await once(request.resume(), "end");
    const deltas = replies.shift() ?? [{ content: "Done." }];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(`${deltas.map((delta) => event(delta)).join("")}${event({}, "stop")}data: [DONE]\n\n`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`;
  return {
    /** The next replies, each as its deltas. After them it says "Done." */
    replies,
    connection: { type: "openai-compatible", baseUrl },
    close: () => new Promise((resolve) => server.close(resolve).closeAllConnections()),
  };
}
