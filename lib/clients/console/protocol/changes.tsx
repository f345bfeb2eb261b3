import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, polling, type Schemas, unwrap } from "../api.ts";
import { Diff } from "../parts/diff.tsx";
import { Fold } from "../parts/folds.tsx";
import { Loaded } from "../parts/states.tsx";
import { named, type Stored } from "./queries.ts";

/** From a revision to another, or to a text. */
type Props = { name: string; from: number; to: number | string };

function useComparison({ name, from, to }: Props): UseQueryResult<Schemas["ProtocolDiff"]> {
  const body = typeof to === "number" ? { from, revision: to } : { from, protocol: to };
  return useQuery({
    queryKey: ["protocols", name, "diff", body],
    queryFn: ({ signal }) => unwrap(api.POST("/v1/protocols/{name}/diff", { ...named(name), body, signal })),
    refetchInterval: polling<Schemas["ProtocolDiff"]>(() => false),
    gcTime: 0,
  });
}

export function Changes(props: Props): ReactNode {
  return (
    <Loaded query={useComparison(props)}>
      {({ patch }) => (patch ? <Diff patch={patch} /> : <p className="muted">There is no difference in what runs.</p>)}
    </Loaded>
  );
}

function Difference(props: Props): ReactNode {
  const { data } = useComparison(props);
  return (
    data?.patch && (
      <section aria-label="Difference from live" className="notice plain stacked">
        <Fold summary={`The saved draft differs from revision ${props.from}, which is live`}>
          <p className="muted">Publishing the draft would make these changes.</p>
          <Diff patch={data.patch} />
        </Fold>
      </section>
    )
  );
}

/** `consort publish` and a rollback change what is live, and leave the draft as it was. */
export function DraftAgainstLive({ stored: { name, live, source } }: { stored: Stored }): ReactNode {
  return live !== null && source !== null && <Difference name={name} from={live} to={source} />;
}
