/** `base` is what was stored when the edit began. */
type Edit = { text: string; base: string | null };

/** Unsaved edits by protocol name. Kept outside React, so that they survive signing in again when a key expires. */
export const unsaved = new Map<string, Edit>();

addEventListener("beforeunload", (event) => {
  if (unsaved.size > 0) event.preventDefault();
});

/** Discards unsaved edits if the user agrees. Returns false if they decline. */
export function mayDiscard(names: string[] = [...unsaved.keys()]): boolean {
  const edited = names.filter((name) => unsaved.has(name));
  if (edited.length > 0 && !confirm(`Discard your unsaved changes to ${edited.join(", ")}?`)) return false;
  for (const name of edited) unsaved.delete(name);
  return true;
}
