import { type ReactNode, useState } from "react";

type Props<T> = { items: readonly T[]; step?: number; children(shown: readonly T[]): ReactNode };

/** Renders the first `step` items of an in-memory list, with a button for more. */
export function Capped<T>({ items, step = 150, children }: Props<T>): ReactNode {
  const [most, setMost] = useState(step);
  const hidden = items.length - most;
  return (
    <>
      {children(items.slice(0, most))}
      {hidden > 0 && (
        <button type="button" className="more" onClick={() => setMost(most + step)}>
          Show more ({hidden.toLocaleString()} left)
        </button>
      )}
    </>
  );
}
