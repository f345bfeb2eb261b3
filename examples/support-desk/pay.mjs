// A pretend payment service: an MCP server with one tool, `refund`, which moves no money and prints each call.
//
//   node pay.mjs [PORT]
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const REFUND = {
  name: "refund",
  description: "Refunds an amount, in euros, on an order",
  inputSchema: {
    type: "object",
    properties: { order: { type: "string" }, amount: { type: "number" } },
    required: ["order", "amount"],
  },
};

function refund({ order, amount } = {}) {
  const isError = typeof order !== "string" || typeof amount !== "number";
  const text = isError ? "Give an order and an amount" : `Refunded ${amount} on order ${JSON.stringify(order)}`;
  console.log(text);
  return { content: [{ type: "text", text }], isError };
}

function replyTo({ method, params }) {
  if (method === "initialize") {
    const serverInfo = { name: "pay", version: "1" };
    return { result: { protocolVersion: "2025-06-18", capabilities: { tools: {} }, serverInfo } };
  }
  if (method === "tools/list") return { result: { tools: [REFUND] } };
  if (method === "tools/call" && params?.name === REFUND.name) return { result: refund(params.arguments ?? {}) };
  return { error: { code: -32601, message: "Method not found" } };
}

const server = createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  const message = await json(request).catch(() => undefined);
  if (!message) return response.writeHead(400).end();
  if (message.id === undefined) return response.writeHead(202).end();
  response.setHeader("content-type", "application/json");
  response.end(JSON.stringify({ jsonrpc: "2.0", id: message.id, ...replyTo(message) }));
});

server.listen(Number(process.argv[2] ?? 7421), "127.0.0.1", () => {
  console.log(`Pretend refunds at http://127.0.0.1:${server.address().port}/mcp`);
});
