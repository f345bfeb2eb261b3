import type { ReactNode } from "react";
import { valueAt } from "../../../base/json.ts";
import type { Schemas } from "../api.ts";
import { Capped } from "../parts/capped.tsx";
import type { Values } from "../parts/kept.ts";
import type { Design } from "./queries.ts";

// The part of the new-sweep form that says what to run, and what to save on.

type Scope = Pick<Schemas["SweepOptions"], "share" | "stop" | "cells" | "cases">;
type Props = { design: Design; values: Values; disabled: boolean; change(values: Values): void };

function linesOf(text = ""): string[] {
  return [...new Set(text.split("\n").map((line) => line.trim()))].filter(Boolean);
}

/** The form's fields as the experiment itself sets them. */
export function usualScope({ definition }: Design): Values {
  const margin = valueAt(definition, ["stop", "margin"]);
  return { share: String(definition.share === true), stop: String(margin !== undefined), margin: String(margin ?? "") };
}

/** Only what differs from the experiment's own settings. A sweep of some cells or cases can't stop early. */
export function scopeOf(design: Design, values: Values): Scope {
  const usual = usualScope(design);
  const ticked = linesOf(values.cells);
  const cells = design.cells.map(({ label }) => label).filter((label) => ticked.includes(label));
  const cases = design.cases === null ? [] : linesOf(values.cases);
  const isPartial = cells.length + cases.length > 0;
  const stop = values.stop === "true" ? { margin: Number(values.margin) } : false;
  return {
    ...(values.share !== usual.share && { share: values.share === "true" }),
    ...(!isPartial && (stop || values.stop !== usual.stop) && { stop }),
    ...(cells.length > 0 && { cells }),
    ...(cases.length > 0 && { cases }),
  };
}

export function SweepScope({ design, values, disabled, change }: Props): ReactNode {
  const { cells = [], cases = [] } = scopeOf(design, values);
  const isPartial = cells.length + cases.length > 0;
  const stops = values.stop === "true" && !isPartial;
  const tick = (label: string, isTicked: boolean): void =>
    change({ cells: (isTicked ? [...cells, label] : cells.filter((each) => each !== label)).join("\n") });
  const hasCells = design.cells.length > 1;
  return (
    <fieldset className="stack snug sweep-scope" disabled={disabled}>
      {hasCells && (
        <label>
          <input
            type="checkbox"
            checked={values.share === "true"}
            onChange={({ target }) => change({ share: String(target.checked) })}
          />{" "}
          Share the turns that cells agree on
        </label>
      )}
      <div className="row">
        <label>
          <input
            type="checkbox"
            checked={stops}
            disabled={isPartial}
            onChange={({ target }) => change({ stop: String(target.checked) })}
          />{" "}
          Stop early once the answer is known{isPartial && " (needs every cell and case)"}
        </label>
        {stops && (
          <label className="row">
            <span className="muted">Margin in {design.primaryMetric}</span>
            <input
              type="number"
              min={0}
              step="any"
              required
              value={values.margin}
              onChange={({ target }) => change({ margin: target.value })}
            />
          </label>
        )}
      </div>
      {hasCells && (
        <details>
          <summary>Only these cells{cells.length > 0 && ` (${cells.length})`}</summary>
          <div className="stack tight">
            <Capped items={design.cells} step={24}>
              {(shown) =>
                shown.map(({ label }) => (
                  <label key={label}>
                    <input
                      type="checkbox"
                      checked={cells.includes(label)}
                      onChange={({ target }) => tick(label, target.checked)}
                    />{" "}
                    <code>{label}</code>
                  </label>
                ))
              }
            </Capped>
          </div>
        </details>
      )}
      {design.cases !== null && (
        <details>
          <summary>Only these cases{cases.length > 0 && ` (${cases.length})`}</summary>
          <label className="field">
            <span className="muted">Their ids, one on each line</span>
            <textarea rows={3} value={values.cases ?? ""} onChange={({ target }) => change({ cases: target.value })} />
          </label>
        </details>
      )}
    </fieldset>
  );
}
