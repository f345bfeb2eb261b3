import type { ReactNode } from "react";

type Props<T> = {
  label: string;
  rows: readonly T[];
  keyOf(row: T): string;
  columns: Record<string, (row: T) => ReactNode>;
};

/** On a narrow screen it scrolls sideways by itself, and by keyboard too. */
export function Table<T>({ label, rows, keyOf, columns }: Props<T>): ReactNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
    <section className="table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {Object.keys(columns).map((heading) => (
              <th key={heading} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {Object.entries(columns).map(([heading, cell]) => (
                <td key={heading} data-label={heading}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
