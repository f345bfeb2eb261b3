import type { ReactNode } from "react";
import { Fold } from "../parts/folds.tsx";
import { Text } from "../parts/text.tsx";

type Props = { theirs: string; onReplace(): void; onDiscard(): void };

/** Shown when someone else has saved the draft during an edit. */
export function SaveConflict({ theirs, onReplace, onDiscard }: Props): ReactNode {
  return (
    <>
      <div role="alert" className="notice warn">
        <span>Someone else saved this draft first. Your text is still in the editor, and is not saved.</span>
        <span className="row">
          <button type="button" onClick={onReplace}>
            Save mine over theirs
          </button>
          <button type="button" onClick={onDiscard}>
            Take theirs
          </button>
        </span>
      </div>
      <Fold summary="Their text, to copy from">
        <Text code>{theirs}</Text>
      </Fold>
    </>
  );
}
