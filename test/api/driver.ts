import fc from "fast-check";
import type { Thawed } from "../store/thaw.ts";
import { adapterSamplesFor } from "./adapter-samples.ts";
import { confined } from "./confinement.ts";
import { conformanceTo } from "./conformance.ts";
import { operationsOf } from "./description.ts";
import { knownOf, samplesFor } from "./known.ts";
import { type Draft, draftsFor, knownParams } from "./requests.ts";
import { pathOf, send, targetOf } from "./wire.ts";

/** Where what an operation makes can be read. */
const MADE_AT = {
  startRun: ({ id }) => `/v1/runs/${id}`,
  startBacklogRun: ({ id }) => `/v1/runs/${id}`,
  startTriage: ({ id }) => `/v1/runs/${id}`,
  startSweep: ({ id }) => `/v1/sweeps/${id}`,
  createKey: ({ id }) => `/v1/keys/${id}`,
  addDatasetVersion: ({ name, version }) => `/v1/datasets/${name}/versions/${version}`,
};

/** Sends each operation its samples and `count` generated requests, and judges every reply. */
export async function drive(description, copy: Thawed, { seed, count }: { seed: number; count: number }) {
  const operations = operationsOf(description);
  const faultOf = conformanceTo(description);
  const samples = { ...(await adapterSamplesFor(copy, operations)), ...(await samplesFor(copy)) };
  const known = knownOf(copy, samples);
  const statuses = new Map(operations.map(({ operationId }) => [operationId, []]));
  const faults = new Map<string, string>();

  async function attempt(operation, given: Draft) {
    const { operationId, method } = operation;
    const draft = confined(operation, given, copy);
    const logged = copy.deployment.logs.length;
    const reply = await send(copy.deployment, operation, draft);
    if (!reply) return;
    statuses.get(operationId).push(reply.status);

    const fault = faultOf(operation, reply);
    if (fault) {
      const cause = copy.deployment.logs.slice(logged).find((line) => line.includes("A request failed"));
      const parts = [
        method,
        targetOf(operation, draft),
        draft.encoding,
        JSON.stringify(draft.body),
        cause ?? reply.text,
      ];
      faults.set(`${operationId} ${fault}`, parts.map((part) => part?.slice(0, 1000)).join(" "));
    }
    if (reply.status >= 300 || reply.type !== "application/json" || operation.isAdapter) return;

    const document = JSON.parse(reply.text);
    if (method === "PUT") known.paths.push(pathOf(operation, draft));
    if (MADE_AT[operationId]) known.paths.push(MADE_AT[operationId](document));
    // A generated sweep may have a hundred thousand runs to do.
    if (operationId === "startSweep") await copy.api.send("POST", `/v1/sweeps/${document.id}/cancel`);
    const others = draft.query?.filter(([name]) => name !== "cursor");
    if (document.nextCursor && others && others.length === draft.query.length) {
      await attempt(operation, { ...draft, query: [...others, ["cursor", document.nextCursor]] });
    }
  }

  async function sendAsItIs(operation, target: string, body?: object) {
    const [path, query] = target.split("?");
    const [params] = knownParams(operation, [path]);
    await attempt(operation, { params, query: [...new URLSearchParams(query)], body });
    const id = operation.operationId;
    if (statuses.get(id).at(-1) < 300) known.proven[id] = [...(known.proven[id] ?? []), path];
  }

  async function sendSamples(among) {
    for (const [id, [path, ...bodies]] of Object.entries(samples)) {
      const operation = among.find(({ operationId }) => operationId === id);
      for (const body of operation ? (bodies.length > 0 ? bodies : [undefined]) : [])
        await sendAsItIs(operation, path, body);
    }
  }

  async function sendFrozenPaths(among) {
    for (const operation of among) {
      const pattern = new RegExp(`^${operation.path.replace(/\{\w+\}/g, "[^/]+")}(\\?|$)`);
      for (const path of known.paths.filter((path) => path in copy.frozen.answers && pattern.test(path))) {
        await sendAsItIs(operation, path);
      }
    }
  }

  let turn = 0;
  async function sendGenerated(among, share: number) {
    for (const operation of among) {
      const options = { seed: seed * 1000 + turn++, numRuns: Math.ceil(count * share), unbiased: true };
      for (const draft of fc.sample(draftsFor(description, operation, known), options)) await attempt(operation, draft);
    }
  }

  const using = (...methods: string[]) => operations.filter(({ method }) => methods.includes(method));
  const [reads, writes, deletes] = [using("GET"), using("PUT", "POST"), using("DELETE")];
  await sendFrozenPaths(reads);
  await sendSamples([...reads, ...writes, ...deletes]);
  // Last to first, so that protocols are tried before the connections that they need are spoilt.
  await sendGenerated(writes.toReversed(), 1);
  await sendGenerated(reads, 0.75);
  await sendGenerated(deletes, 0.5);
  // What is left now names much that is gone.
  await sendGenerated([...reads, ...writes], 0.25);
  return { statuses, faults };
}
