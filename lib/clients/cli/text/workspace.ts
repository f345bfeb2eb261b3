import type { Schemas } from "../../client/index.ts";
import { details, section, styled, type Text, table } from "./text.ts";

type Halves = Schemas["Manifest"]["halves"];

function halvesOf({ train, test }: Halves): string {
  return test === undefined ? String(train) : `${train} train, ${test} test`;
}

function columnOf({ type, missing }: Schemas["Column"]): string {
  return missing > 0 ? `${type}, ${missing} missing` : type;
}

export function workspaceLines({ slots }: Schemas["Workspace"]): Text[] {
  const rows = Object.entries(slots).flatMap(([key, { versions }]) =>
    versions.map(({ id, name, rows, columns, node, current }, index) => {
      const marker = index === versions.length - 1 ? "head" : current ? "" : "replaced";
      return [index === 0 ? key : "", name, id, String(rows), String(columns), node ?? "", marker];
    }),
  );
  return table(["SLOT", "VERSION", "ID", "ROWS", "COLUMNS", "BY", ""], rows);
}

export function manifestLines(manifest: Schemas["Manifest"]): Text[] {
  return [
    ...details({
      Version: [styled("bold", manifest.name), ` (${manifest.id})`],
      Slot: manifest.slot,
      By: manifest.node ?? undefined,
      Rows: halvesOf(manifest.halves),
      Target: manifest.target ?? undefined,
      Split: manifest.splitByAgent ? "by an agent that could see the whole table" : undefined,
    }),
    "",
    ...table(
      ["COLUMN", "TYPE", "MISSING"],
      manifest.schema.map(({ name, type, missing }) => [name, type, String(missing)]),
    ),
    ...manifest.sql.flatMap((sql) => section(styled("bold", "SQL"), sql)),
  ];
}

export function comparisonLines({ from, to, added, removed, changed, identical }: Schemas["Comparison"]): Text[] {
  return [
    ...details({ From: `${from.name}: ${halvesOf(from.halves)}`, To: `${to.name}: ${halvesOf(to.halves)}` }),
    ...(identical ? ["The files are identical."] : []),
    ...added.map((column) => styled("green", `+ ${column.name} (${columnOf(column)})`)),
    ...removed.map((column) => styled("red", `- ${column.name} (${columnOf(column)})`)),
    ...changed.map((column) => `~ ${column.to.name} (${columnOf(column.from)} → ${columnOf(column.to)})`),
  ];
}
