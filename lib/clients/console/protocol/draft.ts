import { useLayoutEffect } from "react";
import { isConflict, queries } from "../api.ts";
import { forget, formId, keep, keptNow, useKept } from "../parts/kept.ts";
import { useWrite, type Write } from "../parts/write.ts";
import { putDraft, type Stored, storedKey, storedOf } from "./queries.ts";

/** A text, and the ETag of the stored protocol that the person was looking at. */
export type Change = { text: string; etag: Stored["etag"] };

export type Draft = {
  source: string;
  isEdited: boolean;
  /** Someone else has saved since this edit began. */
  isOutdated: boolean;
  change(source: string): void;
  discard(): void;
  save: Write<Change, Stored>;
};

export function draftForm(name: string): string {
  return formId(`/protocols/${name}`, "draft");
}

/** The text on the page: what is stored, until it is edited. `base` is what was stored when the edit began. */
export function useDraft(stored: Stored): Draft {
  const { name } = stored;
  const form = draftForm(name);
  const { text: typed, base } = useKept(form);
  const isEdited = typed !== undefined && typed !== stored.text;
  const storedSource = stored.source ?? undefined;
  useLayoutEffect(() => {
    if (typed === stored.text) forget(form);
  }, [form, typed, stored.text]);

  const save = useWrite({
    async send({ text, etag }: Change): Promise<Stored> {
      const source = stored.source?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
      // On a conflict, try a create: that restores a deleted protocol, and still fails for a changed one.
      const saved = await putDraft(name, source, etag).catch((error: unknown) =>
        isConflict(error) ? putDraft(name, source) : Promise.reject(error),
      );
      // A poll that is under way would bring the old text back.
      await queries.cancelQueries({ queryKey: storedKey(name) });
      queries.setQueryData(storedKey(name), storedOf(saved));
      if (keptNow(form).text !== undefined) keep(form, { base: source });
      return storedOf(saved);
    },
    onError: (error) => isConflict(error) && queries.invalidateQueries({ queryKey: storedKey(name) }),
  });

  // The stored text may be this page's own save, whose reply is pending or was lost.
  const mayBeOwn = save.isPending || (save.error !== null && save.variables?.text === stored.text);

  return {
    source: typed ?? stored.text,
    isEdited,
    isOutdated: isEdited && base !== storedSource && !mayBeOwn,
    change: (text) => keep(form, keptNow(form).text === undefined ? { text, base: storedSource } : { text }),
    discard: () => forget(form),
    save,
  };
}
