import type { Thawed } from "../store/thaw.ts";
import { chain } from "../support/protocols.ts";
import type { Samples } from "./known.ts";

const rpc = (method: string, params?: object) => ({ jsonrpc: "2.0", id: 1, method, params });
const callTool = (name: string, given: object) => rpc("tools/call", { name, arguments: given });
const message = (messageId: string) => ({ message: { messageId, role: "ROLE_USER", parts: [{ text: "Hello" }] } });

/** Sent to every adapter, unless a generated request has its own. */
export const ADAPTER_HEADERS = { "A2A-Version": "1.0" };

/**
 * Messages that an adapter takes, by operation. The description has no schema of them, so generated ones vary these.
 * An adapter's route that has none need not succeed, since a protocol may require one that only refuses.
 */
export const ADAPTER_BODIES: Record<string, object[]> = {
  callMcp: [
    rpc("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "a", version: "1" } }),
    rpc("tools/list", {}),
    callTool("adapted", { message: "Hello", thread: "adapted" }),
    callTool("_answer", { requestId: "req_1", text: "Yes" }),
  ],
  runAgUi: [
    { threadId: "ui", runId: "1", messages: [{ id: "1", role: "user", content: "Hello" }], tools: [], context: [] },
  ],
  a2aJsonRpc: [rpc("SendMessage", message("1")), rpc("ListTasks", {}), rpc("GetTask", { id: "run_1" })],
  a2aSendMessage: [message("2")],
  a2aSendStreamingMessage: [message("3")],
};

/** A sample for every adapter's route, about a live protocol and a run of it. */
export async function adapterSamplesFor({ api }: Thawed, operations): Promise<Samples> {
  const protocol = { name: "adapted", inputs: { message: "string" }, ...chain(["a"], { a: { history: true } }) };
  const run = await api.run(protocol, { message: "Hello" });
  const pathOf = (template: string) => template.replace("{id}", run.id).replace(/\{\w+\}/g, protocol.name);
  return Object.fromEntries(
    operations
      .filter(({ isAdapter }) => isAdapter)
      .map(({ operationId, path }) => [operationId, [pathOf(path), ...(ADAPTER_BODIES[operationId] ?? [])]]),
  );
}
