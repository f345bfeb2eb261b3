import type { ReactNode } from "react";
import type { Table as ReportTable } from "../../../experiment/report/tables.ts";
import { Capped } from "../parts/capped.tsx";
import { Table } from "../parts/table.tsx";

type Row = [place: number, cells: string[]];

export function Figures({ label, table: { headings, rows } }: { label: string; table: ReportTable }): ReactNode {
  // A factor may share a heading with a statistic. No name ends in a space, so adding one keeps them distinct.
  const distinct = headings.map((heading, at) => (headings.indexOf(heading) < at ? `${heading} ` : heading));
  const columns = Object.fromEntries(distinct.map((heading, at) => [heading, ([, cells]: Row) => cells[at]]));
  return (
    <div className="stack snug unbroken">
      <Capped items={[...rows.entries()]} step={50}>
        {(shown) => <Table label={label} rows={shown} keyOf={([place]) => String(place)} columns={columns} />}
      </Capped>
    </div>
  );
}
