import type { ReactNode } from "react";
import type { Run } from "../api.ts";
import { Sent } from "../inspector/sent.tsx";
import { useAddress } from "../parts/address.ts";
import { Rerun } from "./rerun.tsx";

/** The node in the URL; or else the one that stopped the run, or the first. */
export function useChosenNode(run: Run): [string | undefined, (id: string) => void] {
  const address = useAddress();
  const ids = Object.keys(run.nodes);
  const wanted = [address.get("node"), run.error?.node].find((id) => id && ids.includes(id));
  return [wanted ?? ids[0], (node) => address.change({ node })];
}

type Props = { run: Run; node: string; label: string; children: ReactNode };

export function Chosen({ run, node, label, children }: Props): ReactNode {
  return (
    <div className="stack run-chosen">
      <section className="card stack" aria-label="Output">
        <div className="heading">
          <h2>Output of {label}</h2>
          <Rerun key={`${run.id} ${node}`} run={run} from={node} />
        </div>
        {children}
      </section>
      <section className="card stack" aria-label="Sent">
        <h2>Sent to {label}</h2>
        <Sent run={run} node={node} />
      </section>
    </div>
  );
}
