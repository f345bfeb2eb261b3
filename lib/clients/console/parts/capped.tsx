import { type ReactNode, useState } from "react";

type Props<T> = {
  items: readonly T[];
  step?: number;
  /** Given if `items` is only the start of the list. */
  readMore?(): void;
  children(shown: readonly T[]): ReactNode;
};

/** Renders the first `step` items of an in-memory list, with a button for more. */
export function Capped<T>({ items, step = 150, readMore, children }: Props<T>): ReactNode {
  const [most, setMost] = useState(step);
  const hidden = items.length - most;

  function showMore(): void {
    setMost(most + step);
    if (hidden <= step) readMore?.();
  }

  return (
    <>
      {children(items.slice(0, most))}
      {(hidden > 0 || readMore) && (
        <button type="button" className="more" onClick={showMore}>
          {readMore ? "Show more" : `Show more (${hidden.toLocaleString()} left)`}
        </button>
      )}
    </>
  );
}
