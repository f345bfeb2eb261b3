import { type ReactNode, useMemo } from "react";
import type { Run } from "../api.ts";
import { Graph } from "../graph/graph.tsx";
import { teamOf } from "../graph/team.ts";
import { OutputPane } from "../inspector/output-pane.tsx";
import { Fields } from "../parts/facts.tsx";
import { Loaded } from "../parts/states.tsx";
import { Chosen, useChosenNode } from "./chosen.tsx";
import { BeingWritten } from "./drafts.tsx";
import type { DraftStore } from "./following.ts";
import { type Spec, useSpec } from "./queries.ts";
import { Transcript } from "./transcript.tsx";
import { Workspace } from "./workspace.tsx";

type Props = { run: Run; drafts: DraftStore };

export function TeamView(props: Props): ReactNode {
  return <Loaded query={useSpec(props.run.id)}>{(spec) => <Team {...props} {...spec} />}</Loaded>;
}

function Team({ run, drafts, protocol, input }: Spec & Props): ReactNode {
  const [node, choose] = useChosenNode(run);
  const team = useMemo(() => teamOf(protocol), [protocol]);
  const labelOf = (id: string): string => team?.members.get(id)?.label ?? id;
  return (
    <div className="run-split">
      <Graph protocol={protocol} run={run} selected={node} onSelect={choose} />
      {node && (
        <Chosen run={run} node={node} label={labelOf(node)}>
          <OutputPane run={run} node={node} sends={team?.receiversOf(node).map(labelOf) ?? []} />
        </Chosen>
      )}
      <div className="stack">
        <BeingWritten run={run} drafts={drafts} />
        {Object.keys(input).length > 0 && (
          <section className="card stack" aria-label="Input">
            <h2>Input</h2>
            <Fields of={input} exact />
          </section>
        )}
        {[...(team?.members.values() ?? [])].some(({ hasData }) => hasData) && <Workspace run={run} />}
        <Transcript run={run} team={team} />
      </div>
    </div>
  );
}
