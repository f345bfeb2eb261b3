import { createHash } from "node:crypto";
import type { Api } from "./api.ts";
import { upload } from "./datasets.ts";
import type { FakeCall } from "./fake-provider/index.ts";

/** Differs whenever anything in the request does, so a reply that was wrongly reused shows in all that follows. */
export function digest({ body }: FakeCall) {
  return createHash("sha256").update(JSON.stringify(body)).digest("hex").slice(0, 12);
}

/** What a client does to reuse, export and replay runs. */
export function reuseOf(api: Api) {
  async function exported(id: string): Promise<string> {
    return (await fetch((await api.get(`/v1/runs/${id}/export`)).url)).text();
  }

  async function uploaded(text: string): Promise<string> {
    const { id, upload: target } = await api.ok("POST", "/v1/run-exports", { bytes: Buffer.byteLength(text) });
    await upload(target, text);
    return id;
  }

  async function run(body: object) {
    return api.wait((await api.ok("POST", "/v1/runs", body)).id);
  }

  return {
    exported,
    uploaded,
    rerun: async ({ id }: { id: string }, protocol: object, { input, ...options }: Record<string, unknown> = {}) =>
      run({ protocol: await api.publish(protocol), input, reuse: { run: id, ...options } }),
    /** A strict run of a document that is never published, against an export. */
    replay: async (text: string, protocol: object, input?: object) =>
      run({
        protocol: "replayed",
        document: { name: "replayed", model: "fake/model", ...protocol },
        input,
        reuse: { export: await uploaded(text), strict: true },
      }),
    /** All that a run says, less its times and ids. */
    async said(id: string) {
      const { status, output, fields, error } = await api.wait(id);
      const transcript = (await api.transcript(id)).map(({ createdAt: _at, messageId: _id, ...message }) => message);
      return { status, output, fields, error, transcript };
    },
  };
}
