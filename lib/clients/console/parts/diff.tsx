import type { ReactNode } from "react";
import { Capped } from "./capped.tsx";

const KINDS = new Map([
  ["+", "added"],
  ["-", "removed"],
  ["@", "place"],
  ["d", "file"],
]);

/** A unified diff, coloured by line. Each line keeps its sign, so the colour is never the only mark. */
export function Diff({ patch }: { patch: string }): ReactNode {
  return (
    <Capped items={[...patch.trimEnd().split("\n").entries()]} step={300}>
      {(lines) => (
        <div className="text code diff">
          {lines.map(([place, line]) => (
            <div key={place} className={KINDS.get(line.charAt(0))}>
              {line}
            </div>
          ))}
        </div>
      )}
    </Capped>
  );
}
