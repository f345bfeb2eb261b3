import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { parse } from "yaml";
import { apiHandler } from "../../functions/api/handler.ts";
import { lambdaContext } from "../../lib/hosts/local/context.ts";
import { openGateway } from "../../lib/hosts/local/gateway.ts";
import type { Api } from "./api.ts";
import type { Deployment, LocalDeployment } from "./deployment.ts";
import { REFUSED } from "./failing.ts";
import type { FakeCall } from "./fake-provider/types.ts";
import { chain } from "./protocols.ts";

/** Publishes examples/support-desk on its scripted rules, and gives the refunds that its payment server has made. */
export async function openSupportDesk(api: Api): Promise<() => string[]> {
  const read = (name: string) => parse(readFileSync(`examples/support-desk/${name}`, "utf8"));
  const pay = spawn(process.execPath, ["examples/support-desk/pay.mjs", "0"]);
  onTestFinished(() => void pay.kill());
  let log = "";
  pay.stdout.on("data", (text) => {
    log += text;
  });
  await once(pay.stdout, "data");
  await api.ok("PUT", "/v1/connections/pay", { type: "mcp", baseUrl: /http\S+/.exec(log)[0] });
  await api.ok("PUT", "/v1/connections/dry", { type: "scripted", rules: read("rules.yaml") });
  await api.publish({ ...read("protocol.yaml"), model: "dry/any" });
  return () => log.match(/^Refunded .*/gm) ?? [];
}

/** One agent, `a`, that is sent the message. */
export function assistant(node: object = {}, rest: object = {}) {
  return { inputs: { message: "string" }, ...chain(["a"], { a: { prompt: "{{input.message}}", ...node } }), ...rest };
}

export const question = (text: string) => ({ toolCalls: [{ name: "ask_person", arguments: { question: text } }] });

/** Ends a run of `assistant({ mayPark: true })` as its message says. */
export function endingAsTold({ prompt, messages }: FakeCall) {
  const finish = (given: object) => ({ toolCalls: [{ name: "finish", arguments: given }] });
  if (prompt.startsWith("Fail")) return REFUSED;
  if (prompt.startsWith("Hang")) return { text: "Well,", failMidStream: "hang" as const };
  if (prompt.startsWith("Park")) return finish({ status: "awaiting_operator", summary: "Drafted.", actions: ["Sign"] });
  const isUnblocked = !prompt.startsWith("Block") || JSON.stringify(messages).includes("Port 80");
  return finish(isUnblocked ? { status: "done", summary: "Done." } : { status: "blocked", summary: "Which port?" });
}

/** A URL whose replies are buffered and have a deadline: the deployment's own on AWS, and locally a hastier one. */
export async function bufferedUrl(deployment: Deployment | LocalDeployment): Promise<string> {
  if (!("backend" in deployment)) return deployment.url;
  const handle = apiHandler({ ...deployment.backend.platform, maxRequestSeconds: 2.5 }, "");
  const gateway = await openGateway(
    0,
    (event) => handle(event, lambdaContext("api")),
    () => undefined,
  );
  onTestFinished(gateway.close);
  return gateway.url;
}
