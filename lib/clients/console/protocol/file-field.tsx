import { type ReactNode, useId } from "react";
import {
  FILE_KINDS,
  FILE_TOO_LARGE,
  type FileKind,
  fileFacts,
  KIND_NOUNS,
  kindOfFile,
  MAX_FILE_BYTES,
} from "../../../base/files.ts";
import { uploadFile } from "../../client/index.ts";
import { api } from "../api.ts";
import { reachable } from "../parts/files.tsx";
import { keep } from "../parts/kept.ts";
import { Failure } from "../parts/states.tsx";
import { useWrite } from "../parts/write.ts";
import { chosenFile, type Entry, fieldName, UPLOADING } from "./inputs.ts";

/** What a browser's chooser offers. A text may have any name, so with that kind it offers everything. */
function offered(kinds: FileKind[] | undefined): string | undefined {
  if (!kinds || kinds.includes("text")) return undefined;
  return kinds.map((kind) => (kind === "pdf" ? "application/pdf" : "image/*")).join();
}

/** A file is uploaded as soon as it is chosen. The form keeps its id, so a request that is sent again is the same. */
export function FileField({ form, entry: { input, text } }: { form: string; entry: Entry }): ReactNode {
  const id = useId();
  const set = (value: string): void => keep(form, { [fieldName(input.name)]: value });
  const upload = useWrite({
    async send(content: File): Promise<void> {
      set(UPLOADING);
      const { name, size } = content;
      if (size === 0 || size > MAX_FILE_BYTES) throw new Error(`${name} ${size === 0 ? "is empty" : FILE_TOO_LARGE}`);
      const file = await uploadFile(api, { name, content, fetch: (url, init) => fetch(reachable(url), init) });
      const kind = kindOfFile(file);
      if (input.accept && !input.accept.includes(kind))
        throw new Error(`${name} is ${KIND_NOUNS[kind]}, which ${input.name} doesn't take`);
      set(JSON.stringify(file));
    },
    onError: () => set(""),
  });
  const file = chosenFile(text);
  const isRequired = input.fallback === undefined;
  const kinds = (input.accept ?? FILE_KINDS).map((kind) => KIND_NOUNS[kind]).join(" or ");
  return (
    <div className="field">
      <label htmlFor={id}>{input.name}</label>
      <input
        id={id}
        type="file"
        accept={offered(input.accept)}
        required={isRequired && !file}
        disabled={upload.isPending}
        aria-describedby={`${id}-about`}
        onChange={async ({ target }) => {
          const [chosen] = target.files ?? [];
          if (chosen) await upload.send(chosen);
          // So that choosing it again, after a change or a failure, counts.
          target.value = "";
        }}
      />
      <div className="row" role="status">
        {upload.isPending && "Uploading…"}
        {file && (
          <>
            <span className="text">{file.name}</span>
            <span className="muted">{fileFacts(file)}</span>
            <button type="button" className="slim" aria-label={`Remove ${file.name}`} onClick={() => set("")}>
              Remove
            </button>
          </>
        )}
      </div>
      {upload.error && <Failure error={upload.error} />}
      <small id={`${id}-about`} className="muted text">
        {[input.description, `${kinds}, up to 20 MB`, isRequired ? "required" : "optional"].filter(Boolean).join(" · ")}
      </small>
    </div>
  );
}
