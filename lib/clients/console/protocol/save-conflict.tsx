import type { ReactNode } from "react";
import { Action } from "../parts/action.tsx";
import { Fold } from "../parts/folds.tsx";
import { useAsk } from "../parts/question.tsx";
import { Text } from "../parts/text.tsx";

type Props = { theirs: string; onReplace(): void; onDiscard(): void };

/** Shown when someone else has saved the draft during an edit. */
export function SaveConflict({ theirs, onReplace, onDiscard }: Props): ReactNode {
  const ask = useAsk();
  const body = (
    <>
      <p>Their text is replaced, and a draft has no history.</p>
      <Text code>{theirs}</Text>
    </>
  );
  return (
    <>
      <div role="alert" className="notice warn">
        <span>Someone else saved this draft first. Your text is still in the editor, and is not saved.</span>
        <span className="row">
          <Action
            needs={["write"]}
            onClick={() => ask({ title: "Replace their text?", body, action: "Replace it", act: onReplace })}
          >
            Save mine over theirs
          </Action>
          <Action onClick={onDiscard}>Take theirs</Action>
        </span>
      </div>
      <Fold summary="Their text, to copy from">
        <Text code>{theirs}</Text>
      </Fold>
    </>
  );
}
