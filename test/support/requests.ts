import { afterAll, beforeAll, beforeEach, expect } from "vitest";
import type { Api } from "./api.ts";
import { startMcpServer } from "./mcp-server.ts";

export const GUARDED = { tools: ["pay/*"], approve: ["pay/refund"] };

export const refunding = (...amounts: unknown[]) => ({
  toolCalls: amounts.map((amount) => ({ name: "refund", arguments: { amount } })),
});

/** A model that asks for a refund of 40, and then repeats what the tool said. */
export const refundOnce = ({ toolResults }) => (toolResults.length === 0 ? refunding(40) : toolResults[0].text);

/** The connection `pay`, whose `refund` claims to be safe to repeat, and what a person does about its requests. */
export async function useRefunds(api: Api) {
  const mcp = await startMcpServer({});
  beforeAll(() => api.ok("PUT", "/v1/connections/pay", mcp.connection()));
  beforeEach(() => {
    mcp.calls.length = 0;
    mcp.tools = {
      refund: { idempotent: true, run: ({ amount }) => `Refunded ${amount}` },
      balance: { run: () => "100" },
    };
  });
  afterAll(() => mcp.close());

  const openOf = (id: string) => api.list(`/v1/requests?state=open&run=${id}`);
  const send = ({ id }, answer: object, key?: string) =>
    api.send("POST", `/v1/requests/${id}/answer`, answer, key ? { key } : {});
  return {
    mcp,
    openOf,
    send,
    refunds: () => mcp.calls.filter(({ tool }) => tool === "refund").map((call) => call.arguments.amount),
    /** Answers a run's oldest open request, and returns the run when it next stops. */
    async answer(id: string, answer: object) {
      expect((await send((await openOf(id))[0], answer)).status).toBe(200);
      return api.wait(id);
    },
  };
}
