import type { Api } from "./api.ts";

type Content = string | Buffer;
/** Any field of `POST /v1/datasets`, but `testFile` is the test half's content. The file is a CSV by default. */
export type DatasetOptions = { fileName?: string; testFile?: Content; [field: string]: unknown };

/** The body that begins a version with this content. */
export function newDataset(name: string, content: Content, options: DatasetOptions = {}) {
  const { fileName = `${name}.csv`, testFile, ...fields } = options;
  return {
    name,
    file: { name: fileName, bytes: Buffer.byteLength(content) },
    ...(testFile !== undefined && { testFile: { name: `test-${fileName}`, bytes: Buffer.byteLength(testFile) } }),
    ...fields,
  };
}

export async function upload({ url, headers }: { url: string; headers: Record<string, string> }, content: Content) {
  const response = await fetch(url, { method: "PUT", headers, body: Buffer.from(content) });
  const text = await response.text();
  if (!response.ok) throw new Error(`An upload was answered with ${response.status}: ${text}`);
}

/** The version once it is ready or has failed. */
export async function waitForVersion(api: Api, name: string, version: number) {
  for (;;) {
    const document = await api.get(`/v1/datasets/${name}/versions/${version}?wait=25`);
    if (document.status === "ready" || document.status === "failed") return document;
  }
}

/** Registers a version as any client would, and returns it once it is ready or has failed. */
export async function addDataset(api: Api, name: string, content: Content, options: DatasetOptions = {}) {
  const { version, uploads } = await api.ok("POST", "/v1/datasets", newDataset(name, content, options));
  await upload(uploads.file, content);
  if (options.testFile !== undefined) await upload(uploads.testFile, options.testFile);
  await api.ok("POST", `/v1/datasets/${name}/versions/${version}/complete`);
  return waitForVersion(api, name, version);
}
