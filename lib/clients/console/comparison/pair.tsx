import type { ReactNode } from "react";
import { Link } from "react-router";
import { pairTitle } from "../../client/comparison.ts";
import { nodeOfTurn, placeText } from "../../client/turns.ts";
import type { Schemas } from "../api.ts";
import { Badge, Scripted, Status } from "../parts/badges.tsx";
import { Titled } from "../parts/facts.tsx";
import { Fold } from "../parts/folds.tsx";
import { cost, counted } from "../parts/quantities.tsx";
import { Text } from "../parts/text.tsx";
import { ReusedBadge } from "../run/reuse.tsx";
import { SplitDiff } from "./split-diff.tsx";

type Pair = Schemas["TurnPair"];
type Part = Schemas["ComparedPart"];

const KINDS = { sent: "Sent", received: "Came back" };

export function TurnPair({ pair, runs }: { pair: Pair; runs: { left: string; right: string } }): ReactNode {
  const { left, right, differences } = pair;
  const title = pairTitle(pair, runs);
  // The badges give the status.
  const parts = pair.parts.filter(({ name }) => name !== "status");
  const same = parts.filter(({ patch }) => patch === undefined);
  const verdict = !left ? "Only in B" : !right ? "Only in A" : `Differs: ${differences.join(", ")}`;
  return (
    <section className="card stack" aria-label={title}>
      <div className="row">
        <h2 className="text">{title}</h2>
        {differences.length > 0 ? <span className="muted">{verdict}</span> : <Badge>same</Badge>}
      </div>
      <div className="sides">
        <Side name="A" side={left} />
        <Side name="B" side={right} />
      </div>
      {parts.map(
        (part) =>
          part.patch !== undefined && (
            <Titled key={titleOf(part)} title={titleOf(part)}>
              <SplitDiff patch={part.patch} />
              {part.cut && <p className="muted">It is long, so it may differ further on. Open A or B for all of it.</p>}
            </Titled>
          ),
      )}
      {same.length > 0 && (
        <Fold summary={`The same in both: ${same.map(({ name }) => name).join(", ")}`}>
          {same.map((part) => (
            <Titled key={titleOf(part)} title={titleOf(part)}>
              <Text code>{part.left ?? ""}</Text>
            </Titled>
          ))}
        </Fold>
      )}
    </section>
  );
}

function titleOf({ kind, name }: Part): string {
  return `${KINDS[kind]}: ${name}`;
}

function Side({ name, side }: { name: string; side: Pair["left"] }): ReactNode {
  if (!side) return <p className="muted">{name} has no such turn.</p>;
  const { run, turn, status, usage } = side;
  const node = nodeOfTurn(turn);
  return (
    <div className="row">
      <Link to={`/runs/${run}?${new URLSearchParams(placeText(turn) ? { node, turn } : { node })}`}>
        Open in {name}
      </Link>
      <Status of={status} />
      <ReusedBadge of={side} />
      <Scripted when={side.scripted} />
      {usage.modelCalls > 0 && (
        <span className="muted">
          {counted(usage.modelCalls, "model call")}, {usage.costUsd === null ? "cost unknown" : cost(usage.costUsd)}
        </span>
      )}
    </div>
  );
}
