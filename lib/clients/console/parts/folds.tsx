import { type ReactNode, useState } from "react";
import { counted } from "./quantities.tsx";

/** The content is rendered, and so fetched, only while open. */
export function Fold({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details className="run-fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{summary}</summary>
      {isOpen && <div className="stack tight">{children}</div>}
    </details>
  );
}

const MOST_NAMED = 6;

/** A few ids, or a count that expands to show them. */
export function Names({ of, noun }: { of: string[]; noun: string }): ReactNode {
  const all = <code>{of.join(", ")}</code>;
  return of.length > MOST_NAMED ? <Fold summary={counted(of.length, noun)}>{all}</Fold> : all;
}
