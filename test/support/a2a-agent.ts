import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from "@a2a-js/sdk";
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  JsonRpcTransportHandler,
  ServerCallContext,
} from "@a2a-js/sdk/server";
import { onTestFinished } from "vitest";

export const AGENT_KEY = "agent-Key-4410";

/** `state` is the end of a task state's name. `parts` become an artifact. */
export type Step = { state: string; say?: string; parts?: object[] };

/** An A2A agent on loopback, built with the official package. Like any such, it starts a new task for a repeated message. */
export async function startAgent(work: (said: string) => Step | Promise<Step>) {
  const update = (taskId: string, contextId: string, { state, say }: Step) => {
    const message = say && { messageId: crypto.randomUUID(), role: "ROLE_AGENT", parts: [{ text: say }] };
    const status = { state: `TASK_STATE_${state}`, message };
    return AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status }));
  };
  const http = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const answer = (reply: object) => void response.writeHead(200).end(JSON.stringify(reply));
    if (method === "GET" && url === "/travel/.well-known/agent-card.json") return answer(agent.card);
    if (headers.authorization !== `Bearer ${AGENT_KEY}`) return void response.writeHead(401).end(headers.authorization);
    const body = JSON.parse(await text(request));
    agent.traceparents.push(headers.traceparent);
    const fault = agent.fault(body.method, body.params);
    if (typeof fault === "number") return void response.writeHead(fault).end();
    const reply = await transport.handle(body, new ServerCallContext({ requestedVersion: "1.0" }));
    if (fault === "lose the reply") response.destroy();
    else answer(reply);
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => http.close().closeAllConnections());
  const baseUrl = `http://127.0.0.1:${(http.address() as AddressInfo).port}/travel`;

  const agent = {
    connection: { type: "a2a" as const, baseUrl, apiKey: AGENT_KEY },
    card: {
      name: "Travel",
      description: "Books trips.",
      supportedInterfaces: [{ url: baseUrl, protocolBinding: "JSONRPC", protocolVersion: "1.0" }],
      skills: [{ id: "book", name: "Book", description: "Books a flight" }],
    },
    messages: [] as { messageId: string; taskId: string; contextId: string }[],
    traceparents: [] as unknown[],
    cancelled: [] as string[],
    /** What goes wrong with a request of this method, if anything. */
    fault: (_method: string, _params: object): number | "lose the reply" | undefined => undefined,
  };
  const transport = new JsonRpcTransportHandler(
    new DefaultRequestHandler(AgentCard.fromJSON(agent.card), new InMemoryTaskStore(), {
      async execute({ userMessage, taskId, contextId, task }, bus) {
        agent.messages.push({ messageId: userMessage.messageId, taskId, contextId });
        const status = { state: "TASK_STATE_WORKING" };
        bus.publish(AgentEvent.task(task ?? Task.fromJSON({ id: taskId, contextId, status })));
        const values = userMessage.parts.map(({ content }) => content.value);
        const step = await work(
          values.map((value) => (typeof value === "string" ? value : JSON.stringify(value))).join(),
        );
        const artifact = { artifactId: "result", parts: step.parts };
        if (step.parts)
          bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact })));
        bus.publish(update(taskId, contextId, step));
      },
      async cancelTask(taskId, bus) {
        agent.cancelled.push(taskId);
        bus.publish(update(taskId, "", { state: "CANCELED" }));
      },
    }),
  );
  return agent;
}
