import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { fileFacts, kindOfFile } from "../../../base/files.ts";
import { api, type Schemas, unwrap } from "../api.ts";
import { Titled } from "./facts.tsx";
import { Failure } from "./states.tsx";
import { useWrite } from "./write.ts";

type File = Schemas["File"];

/** A local backend signs URLs for 127.0.0.1, and refuses them from a page that reached it by another name. */
export function reachable(signed: string): string {
  const { hostname, pathname } = new URL(signed);
  return hostname === "127.0.0.1" && pathname.startsWith("/blobs/") ? pathname : signed;
}

async function urlOf(run: string, { sha256, name }: File): Promise<string> {
  const params = { path: { id: run, sha256 }, query: { name } };
  return reachable((await unwrap(api.GET("/v1/runs/{id}/files/{sha256}", { params }))).url);
}

/** A URL lasts 15 minutes, so a download asks for its own. */
function RunFile({ run, file, label }: { run: string; file: File; label?: string }): ReactNode {
  const { data: picture } = useQuery({
    queryKey: ["files", run, file.sha256],
    queryFn: () => urlOf(run, file),
    enabled: kindOfFile(file) === "image",
    staleTime: Number.POSITIVE_INFINITY,
  });
  const save = useWrite({ send: async () => location.assign(await urlOf(run, file)) });
  return (
    <div className="stack tight">
      <div className="row">
        {label && <code>{label}</code>}
        <span className="text">{file.name}</span>
        <span className="muted">{fileFacts(file)}</span>
        <button
          type="button"
          className="slim"
          aria-label={`Download ${file.name}`}
          onClick={() => save.send(undefined)}
        >
          Download
        </button>
      </div>
      {picture && <img className="picture" src={picture} alt={file.name} />}
      {save.error && <Failure error={save.error} />}
    </div>
  );
}

/** Without a run, as in a preview, only the inputs are known. */
export function Attachments({ of, run }: { of?: Schemas["Attachment"][]; run?: string }): ReactNode {
  return (
    of && (
      <Titled title="Attachments">
        {of.map(({ input, file }) =>
          file && run ? (
            <RunFile key={input} run={run} file={file} label={input} />
          ) : (
            <code key={input}>input.{input}</code>
          ),
        )}
      </Titled>
    )
  );
}

export function Images({ of, run }: { of?: File[]; run: string }): ReactNode {
  return (
    of && (
      <Titled title="Images">
        {of.map((file) => (
          <RunFile key={file.name} run={run} file={file} />
        ))}
      </Titled>
    )
  );
}
