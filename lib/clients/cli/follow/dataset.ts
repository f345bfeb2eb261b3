import { randomUUID } from "node:crypto";
import type { Schemas } from "../../client/index.ts";
import type { Session } from "../backend/session.ts";
import type { Cli } from "../cli.ts";
import { traceErrors } from "../failure.ts";
import { type GivenDataset, traceToFlag } from "../files/dataset.ts";
import { upload } from "../files/upload.ts";
import type { Terminal } from "../terminal.ts";
import { size, transferBar } from "../text/dataset.ts";
import { clipped } from "../text/progress.ts";

type Version = Schemas["DatasetVersion"];

const MAX_UPLOADS = 3;
const WAIT_SECONDS = 25;
const FRAME_MS = 100;

/** Uploads a new version, and waits until it is ready or has failed. */
export async function registerDataset(cli: Cli, given: GivenDataset): Promise<Version> {
  const { name, version } = await uploadVersion(cli, given);
  cli.terminal.note(`Reading it as version ${version} of ${name}`);
  return readVersion(cli.connect(), { name, version });
}

/** Each try asks for new URLs, in case the backend has changed. One idempotency key keeps the version the same. */
async function uploadVersion(cli: Cli, { body, paths }: GivenDataset): Promise<Version> {
  const header = { "Idempotency-Key": randomUUID() };
  for (let tries = 1; ; tries++) {
    const adding = cli.connect().retry((client) => client.POST("/v1/datasets", { params: { header }, body }));
    const { uploads, ...version } = await traceErrors(traceToFlag, adding);
    try {
      for (const part of ["file", "testFile"] as const) {
        const [path, file, to] = [paths[part], body[part], uploads[part]];
        if (path !== undefined && file && to) await uploadWithBar(cli.terminal, path, file, to);
      }
      return version;
    } catch (error) {
      if (tries === MAX_UPLOADS || !(error instanceof Error)) throw error;
      cli.terminal.warn(`${error.message}. Trying again.`);
    }
  }
}

async function uploadWithBar(
  terminal: Terminal,
  path: string,
  { name, bytes }: Schemas["DatasetFile"],
  to: Schemas["Upload"],
): Promise<void> {
  let drawnAt = 0;
  function draw(sent: number): void {
    const { screen } = terminal;
    if (!screen || Date.now() - drawnAt < FRAME_MS) return;
    drawnAt = Date.now();
    terminal.draw([clipped([transferBar(sent, bytes), ` ${name}`], screen.columns)]);
  }
  await upload(path, to, draw).finally(() => terminal.eraseFrame());
  terminal.note(`Uploaded ${name} (${size(bytes)})`);
}

/** Repeats `complete` after a handover, which starts a new execution in place of the one that was lost. */
async function readVersion(session: Session, path: { name: string; version: number }): Promise<Version> {
  for (let handoversSeen: number | undefined; ; ) {
    if (handoversSeen !== session.handovers) {
      handoversSeen = session.handovers;
      await session.retry((client) =>
        client.POST("/v1/datasets/{name}/versions/{version}/complete", { params: { path } }),
      );
    }
    const version = await session.retry((client) => {
      const wait = handoversSeen === session.handovers ? WAIT_SECONDS : 0;
      return client.GET("/v1/datasets/{name}/versions/{version}", { params: { path, query: { wait } } });
    });
    if (version.status === "ready" || version.status === "failed") return version;
  }
}
