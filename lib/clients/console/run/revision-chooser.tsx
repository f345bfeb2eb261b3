import type { ReactNode } from "react";
import { api, type Run, type Schemas, unwrap } from "../api.ts";
import { whenText } from "../parts/quantities.tsx";

const MOST_OFFERED = 50;

/** What a run could be run again with. `live` is undefined if the key may not know it. */
export type Offered = { listed: Schemas["Revision"][]; live?: number | null; draft?: string | null };

export type Choice = number | "live" | "draft";

export function choiceOf(value: unknown): Choice {
  return value === "draft" ? value : Number(value) || "live";
}

export async function readOffered(name: string): Promise<Offered> {
  const path = { name };
  const [{ items }, { live, source }] = await Promise.all([
    unwrap(api.GET("/v1/protocols/{name}/revisions", { params: { path, query: { limit: MOST_OFFERED } } })),
    unwrap(api.GET("/v1/protocols/{name}", { params: { path } })),
  ]);
  return { listed: items, live, draft: source };
}

type Props = Offered & { run: Run; chosen: Choice; onChoose(choice: Choice): void };

export function RevisionChooser({ run, listed, live, draft, chosen, onChoose }: Props): ReactNode {
  const numbers = [...new Set([...listed.map(({ revision }) => revision), live, run.revision, chosen])]
    .filter((number): number is number => typeof number === "number" && number > 0)
    .sort((a, b) => b - a);

  function textOf(number: number): string {
    const found = listed.find(({ revision }) => revision === number);
    const notes = [
      number === live && "live",
      found?.trial && "trial",
      number === run.revision && "this run's",
      found && whenText(found.createdAt),
    ].filter(Boolean);
    return notes.length > 0 ? `${number}: ${notes.join(", ")}` : String(number);
  }

  return (
    <label className="row">
      Revision
      <select value={chosen} onChange={({ target }) => onChoose(choiceOf(target.value))}>
        {draft && <option value="draft">The saved draft, as a trial</option>}
        {(live === undefined || chosen === "live") && <option value="live">The live one</option>}
        {numbers.map((number) => (
          <option key={number} value={number}>
            {textOf(number)}
          </option>
        ))}
      </select>
    </label>
  );
}
