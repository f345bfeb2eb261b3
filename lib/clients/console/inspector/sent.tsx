import type { ReactNode } from "react";
import type { Run, Schemas } from "../api.ts";
import { Loaded } from "../parts/states.tsx";
import { useRunNode } from "../run/queries.ts";
import { Messages, Values } from "./messages.tsx";
import { useChosenTurn } from "./turns.tsx";

type Props = { run: Run; node: string };

export function Sent({ run, node }: Props): ReactNode {
  const [turn] = useChosenTurn(node);
  if (!Object.hasOwn(run.nodes, node)) return <p className="muted">This node was not in that run.</p>;
  return <OfNode key={`${run.id} ${turn}`} run={run} node={turn} />;
}

function OfNode({ run, node }: Props): ReactNode {
  return <Loaded query={useRunNode(run, node)}>{(found) => <Prompted run={run.id} node={found} />}</Loaded>;
}

function Prompted({ run, node }: { run: string; node: Schemas["Node"] }): ReactNode {
  const { type, status, system, prompt, unresolved, values, items } = node;
  if (values) return <Values type={type} values={values} />;
  if (type === "script" || type === "score")
    return <p className="muted">A {type} calls no model, so it is sent no prompt.</p>;
  if (items?.total) return <p className="muted">Choose an item to see what it was sent.</p>;
  if (prompt === null) {
    const isAhead = status === "pending" || status === "running";
    return <p className="muted">{isAhead ? "Nothing has been sent yet." : "Nothing was sent."}</p>;
  }
  return (
    <div className="stack">
      {unresolved.length > 0 && (
        <p className="notice warn">
          <span>
            {unresolved.length === 1 ? "This reference was" : "These references were"} empty:{" "}
            <code>{unresolved.join(", ")}</code>
          </span>
        </p>
      )}
      <Messages system={system} prompt={prompt} attachments={node.attachments} run={run} />
    </div>
  );
}
