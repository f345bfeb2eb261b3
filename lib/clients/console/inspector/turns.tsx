import { type ReactNode, type SyntheticEvent, useState } from "react";
import { standingOf } from "../../client/requests.ts";
import { itemsText, itemTurn, placeText } from "../../client/turns.ts";
import type { Run, Schemas } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import { signOf, toneOf } from "../parts/badges.tsx";
import { Loaded } from "../parts/states.tsx";
import { useItems, usePasses } from "../run/queries.ts";
import { reuseText } from "../run/reuse.tsx";

type Turn = Schemas["Turn"];
type Props = { run: Run; node: string };

const ITEMS_AT_FIRST = 30;
const MOST_LISTED = 1000;

/** The pass or the item in the URL, if it is this node's; or else the node. */
export function useChosenTurn(node: string): [string, (turn: string) => void] {
  const address = useAddress();
  const wanted = address.get("turn");
  const choose = (turn: string): void => address.change({ node, turn: turn === node ? undefined : turn });
  return [wanted?.startsWith(`${node}:`) ? wanted : node, choose];
}

/** Nothing for a node that runs once. */
export function TurnChooser({ run, node }: Props): ReactNode {
  const { items, passes } = run.nodes[node] ?? {};
  if (passes !== undefined) return <Passes run={run} node={node} />;
  return items && <Items run={run} node={node} outer={node} items={items} />;
}

function Passes({ run, node }: Props): ReactNode {
  const [turn, choose] = useChosenTurn(node);
  const outer = turn.replace(/:item-\d+$/, "");
  return (
    <Loaded query={usePasses(run, node)}>
      {(passes) => {
        const shown = passes.find((pass) => pass.turn === outer) ?? passes.at(-1);
        return (
          <>
            <label className="row">
              Pass
              <select value={outer} onChange={({ target }) => choose(target.value)}>
                <option value={node}>The latest</option>
                {passes.map(({ turn, passes, items, ...state }) => (
                  <option key={turn} value={turn}>
                    {passes.join(".")}: {[standingOf(state), reuseText(state)].filter(Boolean).join(", ")}
                    {items?.failed ? `, ${items.failed.toLocaleString()} failed` : ""}
                  </option>
                ))}
              </select>
            </label>
            {shown?.items && <Items key={shown.turn} run={run} node={node} outer={shown.turn} items={shown.items} />}
          </>
        );
      }}
    </Loaded>
  );
}

/** Lists only the first items. Any other is reached by its index. */
function Items({ run, node, outer, items }: Props & { outer: string; items: NonNullable<Turn["items"]> }): ReactNode {
  const [chosen, choose] = useChosenTurn(node);
  const [wantsFailed, setWantsFailed] = useState(false);
  const [limit, setLimit] = useState(ITEMS_AT_FIRST);
  const onlyFailed = wantsFailed && items.failed > 0;
  const query = useItems(run, outer, { limit, status: onlyFailed ? "failed" : undefined });

  function goTo(event: SyntheticEvent<HTMLFormElement>): void {
    event.preventDefault();
    choose(itemTurn(outer, Number(new FormData(event.currentTarget).get("index"))));
  }

  if (items.total === 0) return <p className="muted">The list was empty.</p>;
  return (
    <section className="stack tight" aria-label="Items">
      <div className="row">
        <span>{itemsText(items)}</span>
        {items.failed > 0 && (
          <label className="row">
            <input type="checkbox" checked={onlyFailed} onChange={({ target }) => setWantsFailed(target.checked)} />
            Only the {items.failed.toLocaleString()} failed
          </label>
        )}
      </div>
      <Loaded query={query}>
        {({ turns, hasMore }) => (
          <div className="run-items">
            <button type="button" aria-pressed={!chosen.includes(":item-")} onClick={() => choose(outer)}>
              All
            </button>
            {turns.map(({ turn, item, ...state }) => (
              <button
                key={turn}
                type="button"
                className={toneOf(standingOf(state))}
                aria-label={[placeText(turn), standingOf(state), reuseText(state)].filter(Boolean).join(", ")}
                aria-pressed={turn === chosen}
                onClick={() => choose(turn)}
              >
                <span className="sign">{signOf(state)}</span> {item}
              </button>
            ))}
            {hasMore && limit < MOST_LISTED && (
              <button type="button" onClick={() => setLimit(Math.min(limit * 4, MOST_LISTED))}>
                More
              </button>
            )}
          </div>
        )}
      </Loaded>
      {items.total > ITEMS_AT_FIRST && (
        <form className="row" onSubmit={goTo}>
          <label className="row">
            Index
            <input name="index" type="number" required min={0} max={items.total - 1} />
          </label>
          <button type="submit">Go to item</button>
        </form>
      )}
    </section>
  );
}
