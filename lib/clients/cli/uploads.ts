import pMap from "p-map";
import { ApiError } from "../client/index.ts";
import type { Cli } from "./cli.ts";
import { refusal } from "./failure.ts";
import { LocalFile } from "./files/local-file.ts";
import { upload } from "./files/upload.ts";

type Values = Record<string, unknown>;

export const UPLOADS_AT_ONCE = 4;
const NOTE_EVERY = 100;

/** Uploads a file, has it checked, and returns its id. */
export type SendFile = (file: LocalFile) => Promise<string>;

/** Whatever uses a file copies it, so the uploads are deleted afterwards. One that isn't expires in a day. */
export async function withUploads<T>(cli: Cli, work: (send: SendFile) => Promise<T>): Promise<T> {
  const ids: string[] = [];
  async function send({ path, name, content }: LocalFile): Promise<string> {
    const session = cli.connect();
    const body = { name, bytes: content.length };
    const { id, upload: to } = await session.retry((client) => client.POST("/v1/files", { body }));
    ids.push(id);
    if (ids.length % NOTE_EVERY === 0) cli.terminal.note(`Uploading file ${ids.length}`);
    await upload(path, to, () => {}, content);
    await session
      .retry((client) => client.POST("/v1/files/{id}/complete", { params: { path: { id } } }))
      .catch((error: unknown) => {
        if (!(error instanceof ApiError && error.problem.status === 422)) throw error;
        throw refusal(
          422,
          error.message.replace(/^".*" /, () => `${path}: `),
        );
      });
    return id;
  }
  const discard = (id: string): Promise<unknown> =>
    cli.connect().request((client) => client.DELETE("/v1/files/{id}", { params: { path: { id } } }));
  try {
    return await work(send);
  } finally {
    await pMap(ids, discard, { concurrency: UPLOADS_AT_ONCE }).catch(() => {});
  }
}

/** Calls `work` with the input as the API takes it: with an upload's id in place of each file. */
export function withInputSent<T>(cli: Cli, input: Values, work: (input: Values) => Promise<T>): Promise<T> {
  return withUploads(cli, async (send) => {
    const sent = { ...input };
    for (const [name, value] of Object.entries(input)) if (value instanceof LocalFile) sent[name] = await send(value);
    return work(sent);
  });
}
