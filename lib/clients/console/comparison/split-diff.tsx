import { type Change, diffWordsWithSpace } from "diff";
import { type ReactNode, useMemo } from "react";
import { Capped } from "../parts/capped.tsx";

/** Past this many changed words, marking them would take long and say little. */
const MAX_CHANGED_WORDS = 200;

/** Lines that both texts have, lines that one has in place of the other's, or lines left out. */
type Block = { kind: "same" | "changed" | "gap"; left: string[]; right: string[] };

function blocksOf(patch: string): Block[] {
  const blocks: Block[] = [];
  for (const line of patch.split("\n").slice(/^@@ -[01]\b/.test(patch) ? 1 : 0, -1)) {
    const sign = line.charAt(0);
    const kind = sign === "@" ? "gap" : sign === " " ? "same" : "changed";
    if (blocks.at(-1)?.kind !== kind) blocks.push({ kind, left: [], right: [] });
    if (sign !== "+") blocks.at(-1)?.left.push(line.slice(1));
    if (sign !== "-") blocks.at(-1)?.right.push(line.slice(1));
  }
  return blocks;
}

/** A unified diff in two columns, with the changed words marked. On a narrow screen, one above the other. */
export function SplitDiff({ patch }: { patch: string }): ReactNode {
  const blocks = useMemo(() => [...blocksOf(patch).entries()], [patch]);
  return (
    <Capped items={blocks}>
      {(shown) => (
        <div className="text code diff split">
          {shown.map(([place, block]) => (
            <Lines key={place} {...block} />
          ))}
        </div>
      )}
    </Capped>
  );
}

function Lines({ kind, left, right }: Block): ReactNode {
  const [before, after] = [left.join("\n"), right.join("\n")];
  const isEdit = kind === "changed" && left.length > 0 && right.length > 0;
  const words = useMemo(
    () => (isEdit ? diffWordsWithSpace(before, after, { maxEditLength: MAX_CHANGED_WORDS }) : undefined),
    [isEdit, before, after],
  );
  if (kind === "gap") return <div className="place">⋯</div>;
  if (kind === "same") {
    return (
      <>
        <div>{before}</div>
        <div className="again" aria-hidden>
          {after}
        </div>
      </>
    );
  }
  return (
    <>
      {left.length > 0 ? (
        <div className="removed">{marked(words, "removed") ?? before}</div>
      ) : (
        <div className="again" />
      )}
      {right.length > 0 ? <div className="added">{marked(words, "added") ?? after}</div> : <div className="again" />}
    </>
  );
}

function marked(words: Change[] | undefined, side: "added" | "removed"): ReactNode {
  const Mark = side === "added" ? "ins" : "del";
  return (
    words &&
    [...words.entries()].map(([place, word]) =>
      word[side] ? <Mark key={place}>{word.value}</Mark> : !word.added && !word.removed && word.value,
    )
  );
}
