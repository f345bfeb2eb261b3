import { expect, test } from "vitest";
import { IS_REAL_TIME } from "../support/clock.ts";
import { chain } from "../support/protocols.ts";
import { GUARDED, refundOnce, useRefunds } from "../support/requests.ts";
import { useWorld } from "../support/world.ts";

const { api, fake, deployment } = useWorld();
const { refunds, send } = await useRefunds(api);

/** Publishes a team of one agent, which the connection `desk` then reaches over A2A with a key that may only run. */
async function serveDesk(node: object): Promise<string> {
  const desk = chain(["desk"], { desk: { prompt: "{{input.ticket}}", ...node } });
  const name = await api.publish({ ...desk, inputs: { ticket: "string" } });
  const { key } = await api.ok("POST", "/v1/keys", { name, scopes: ["run"] });
  await api.ok("PUT", "/v1/connections/desk", { type: "a2a", baseUrl: `${deployment().url}/a2a/${name}`, apiKey: key });
  return name;
}

const calling = (name: string, given: object) => ({ toolCalls: [{ name, arguments: given }] });

// In the AWS lane a card names the API over HTTPS, which the lane doesn't serve.
const locally = test.skipIf(IS_REAL_TIME);

locally("one team calls another over A2A, and answers its question", async () => {
  const desk = await serveDesk({ mayAsk: true });
  fake.respond = ({ system, prompt, toolResults }) => {
    const heard = toolResults.at(-1)?.text;
    if (system === "desk")
      return heard ? `${prompt} ${heard} is refunded.` : calling("ask_person", { question: "Which order?" });
    if (!heard) return calling("send_message", { message: "Charged twice." });
    const taskId = /taskId "(.*?)".*Which order\?/s.exec(heard)?.[1];
    return taskId ? calling("send_message", { message: "A-17", taskId }) : heard.split("\n")[0];
  };
  const run = await api.run(chain(["a"], { a: { tools: ["desk/*"] } }));

  expect(run).toMatchObject({ status: "completed", output: "Charged twice. A-17 is refunded." });
  expect(await api.list(`/v1/runs?protocol=${desk}`)).toMatchObject([{ status: "completed" }]);
});

locally("the calling team waits while a person approves the other's call", async () => {
  await serveDesk(GUARDED);
  fake.respond = refundOnce;
  const id = await api.start({
    nodes: { a: { type: "tool", tool: "desk/send_message", arguments: { message: "Refund." } } },
  });
  const open = () => api.list("/v1/requests?state=open");
  await expect.poll(open).toHaveLength(1);
  await send((await open())[0], { approved: true });

  expect([(await api.wait(id)).output, refunds()]).toEqual(["Refunded 40", [40]]);
});
