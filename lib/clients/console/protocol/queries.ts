import { keepPreviousData, type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { stringify } from "yaml";
import { api, POLL_MS, polling, type Schemas, type Tagged, unwrap, withEtag } from "../api.ts";

const TYPING_PAUSE_MS = 300;

type Named = { params: { path: { name: string } } };

export function named(name: string): Named {
  return { params: { path: { name } } };
}

/** The generated types expect a document as the body, so a placeholder is given and the serializer sends the text. */
function asText(name: string, source: string): Named & Pick<RequestInit, "headers"> & TextBody {
  const headers = { "content-type": "application/yaml" };
  return { ...named(name), headers, body: { name, nodes: {} }, bodySerializer: () => source };
}
type TextBody = { body: Schemas["Protocol"]; bodySerializer(): string };

/** Replaces only what has this `etag`; without one, only creates. */
export function putDraft(name: string, source: string, etag?: string): Promise<Tagged<Schemas["Draft"]>> {
  const header = etag === undefined ? ({ "If-None-Match": "*" } as const) : { "If-Match": etag };
  const request = { ...asText(name, source), params: { path: { name }, header } };
  return unwrap(withEtag(api.PUT("/v1/protocols/{name}", request)));
}

export function publishText(name: string, source: string, live: boolean, etag?: string): Promise<Schemas["Published"]> {
  const params = { path: { name }, header: { "If-Match": etag } };
  return unwrap(api.POST("/v1/protocols/{name}/revisions", { params, body: { protocol: source, live } }));
}

export async function revisionText(name: string, revision: number): Promise<string> {
  const params = { path: { name, revision } };
  const { protocol } = await unwrap(api.GET("/v1/protocols/{name}/revisions/{revision}", { params }));
  return stringify(protocol, { lineWidth: 0 });
}

/** `text` is the draft or, if there is none, the revision numbered `from`. */
export type Stored = Pick<Schemas["Draft"], "name" | "live" | "source"> & {
  text: string;
  from?: number;
  etag?: string;
};

export function storedOf({ value: { name, live, source }, etag }: Tagged<Schemas["Draft"]>): Stored {
  return {
    name,
    live,
    source,
    etag,
    text: source?.replace(/\r\n?/g, "\n") ?? `name: ${JSON.stringify(name)}\nnodes: {}\n`,
  };
}

async function readStored(name: string): Promise<Stored> {
  const stored = storedOf(await unwrap(withEtag(api.GET("/v1/protocols/{name}", named(name)))));
  if (stored.source !== null) return stored;
  const params = { path: { name }, query: { limit: 1 } };
  const from = stored.live ?? (await unwrap(api.GET("/v1/protocols/{name}/revisions", { params }))).items[0]?.revision;
  return from === undefined ? stored : { ...stored, from, text: await revisionText(name, from) };
}

export function storedKey(name: string): string[] {
  return ["protocols", name, "stored"];
}

export function useStored(name: string): UseQueryResult<Stored> {
  return useQuery({
    queryKey: storedKey(name),
    queryFn: () => readStored(name),
    refetchInterval: polling(() => POLL_MS.idle),
  });
}

/** The text as it was at the last pause in typing. */
export function useDebounced(source: string): string {
  const [settled, setSettled] = useState(source);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(source), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [source]);
  return settled;
}

export type Checked = Schemas["Findings"] & { source: string };

export function checkText(name: string, source: string, signal?: AbortSignal): Promise<Schemas["Findings"]> {
  return unwrap(api.POST("/v1/protocols/{name}/check", { ...asText(name, source), signal }));
}

export function useFindings(name: string, source: string): UseQueryResult<Checked> {
  return useQuery({
    queryKey: ["protocols", name, "check", source],
    queryFn: async ({ signal }) => ({ ...(await checkText(name, source, signal)), source }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}

export function usePreview(name: string, source: string, node: string): UseQueryResult<Schemas["Preview"]> {
  const body = { node, protocol: source };
  return useQuery({
    queryKey: ["protocols", name, "preview", node, source],
    queryFn: ({ signal }) => unwrap(api.POST("/v1/protocols/{name}/preview", { ...named(name), body, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
}
