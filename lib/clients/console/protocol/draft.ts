import { type UseMutationResult, useMutation } from "@tanstack/react-query";
import { useLayoutEffect, useState } from "react";
import { useBlocker } from "react-router";
import { queries } from "../api.ts";
import { mayDiscard, unsaved } from "../parts/unsaved.ts";
import { isConflict, putDraft, type Stored, storedKey, storedOf } from "./queries.ts";

export type Draft = {
  source: string;
  isEdited: boolean;
  /** Someone else has saved since this edit began. */
  isOutdated: boolean;
  change(source: string): void;
  discard(): void;
  /** Saves only if the stored draft is still the one that the page knows. Returns the new ETag. */
  save: UseMutationResult<Stored["etag"], Error, string>;
};

/** The text on the page: what is stored, until it is edited. */
export function useDraft(stored: Stored): Draft {
  const { name } = stored;
  const [edit, setEdit] = useState(unsaved.get(name));
  if (edit?.text === stored.text) setEdit(undefined);

  useLayoutEffect(() => {
    if (edit) unsaved.set(name, edit);
    else unsaved.delete(name);
  }, [name, edit]);
  useBlocker(({ currentLocation: from, nextLocation: to }) => from.pathname !== to.pathname && !mayDiscard([name]));

  const save = useMutation({
    async mutationFn(text: string): Promise<Stored["etag"]> {
      const source = stored.source?.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text;
      // On a conflict, try a create: that restores a deleted protocol, and still fails for a changed one.
      const saved = await putDraft(name, source, stored.etag).catch((error: unknown) =>
        isConflict(error) ? putDraft(name, source) : Promise.reject(error),
      );
      // A poll that is under way would bring the old text back.
      await queries.cancelQueries({ queryKey: storedKey(name) });
      queries.setQueryData(storedKey(name), storedOf(saved));
      setEdit((current) => current && { ...current, base: saved.value.source });
      return saved.etag;
    },
    onError: (error) => isConflict(error) && queries.invalidateQueries({ queryKey: storedKey(name) }),
  });

  // The stored text may be this page's own save, whose reply is pending or was lost.
  const mayBeOwn = save.isPending || (save.isError && save.variables === stored.text);

  return {
    source: edit?.text ?? stored.text,
    isEdited: edit !== undefined,
    isOutdated: edit !== undefined && edit.base !== stored.source && !mayBeOwn,
    change: (text) => setEdit((current) => ({ base: stored.source, ...current, text })),
    discard: () => mayDiscard([name]) && setEdit(undefined),
    save,
  };
}
