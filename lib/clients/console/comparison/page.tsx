import type { ReactNode } from "react";
import { Link, useParams } from "react-router";
import { api, isActive, isMissing, type Page, POLL_MS, type Run, type Schemas, unwrap } from "../api.ts";
import { useAddress } from "../parts/address.ts";
import { RunStatus, Scripted } from "../parts/badges.tsx";
import { Facts, usageFacts } from "../parts/facts.tsx";
import { Heading } from "../parts/heading.tsx";
import { Paged } from "../parts/paged.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Views } from "../parts/views.tsx";
import { useRun } from "../run/queries.ts";
import { savingText } from "../run/reuse.tsx";
import { SourceLink } from "../run/source-link.tsx";
import { OtherRun } from "./other-run.tsx";
import { TurnPair } from "./pair.tsx";

const PAGE_SIZE = 25;
const VIEWS = { differing: "Turns that differ", all: "All turns" };

/** This run is on the right, as what the other became. */
export default function ComparisonPage(): ReactNode {
  const { id = "" } = useParams();
  return (
    <div className="stack run-page">
      <Heading title="Compare runs">
        <Link to={`/runs/${id}`}>Back to the run</Link>
      </Heading>
      <Loaded query={useRun(id)}>{(run) => <Against key={run.id} right={run} />}</Loaded>
    </div>
  );
}

function Against({ right }: { right: Run }): ReactNode {
  const chosen = useAddress().get("with");
  const other = chosen ?? (right.reuse?.exported ? undefined : right.reuse?.run);
  const query = useRun(other);
  return (
    <>
      <OtherRun run={right} chosen={other} />
      {other === undefined ? (
        <Empty title="Choose a run to compare it with" />
      ) : chosen === undefined && isMissing(query.error) ? (
        <Empty title="The run that it reused has been deleted">Choose another to compare it with.</Empty>
      ) : (
        <Loaded query={query}>{(left) => <Comparison left={left} right={right} />}</Loaded>
      )}
    </>
  );
}

/** Reads on past empty pages, which a long stretch without a difference gives. */
async function readPairs(
  id: string,
  query: { with: string; differing: string; cursor?: string },
): Promise<Page<Schemas["TurnPair"]>> {
  const params = { path: { id }, query: { ...query, limit: PAGE_SIZE } };
  const page = await unwrap(api.GET("/v1/runs/{id}/comparison", { params }));
  return page.items.length === 0 && page.nextCursor ? readPairs(id, { ...query, cursor: page.nextCursor }) : page;
}

function Comparison({ left, right }: { left: Run; right: Run }): ReactNode {
  const view = useAddress().get("show") === "all" ? "all" : "differing";
  const query = { with: right.id, differing: String(view === "differing") };
  const runs = { left: left.id, right: right.id };
  const isGoing = isActive(left) || isActive(right);
  return (
    <>
      <div className="sides">
        <RunCard name="A" run={left} />
        <RunCard name="B" run={right} />
      </div>
      <Views label="Turns" name="show" views={VIEWS} current={view} />
      <Paged
        queryKey={["comparisons", runs, view, left.stoppedAt, right.stoppedAt]}
        read={(cursor) => readPairs(left.id, { ...query, cursor })}
        pauseMs={() => (isGoing ? POLL_MS.idle : Number.POSITIVE_INFINITY)}
        empty={
          <Empty title={isGoing ? "No turn differs so far" : "No turn differs"}>
            Each was sent the same, and the same came back.
          </Empty>
        }
      >
        {(pairs) =>
          pairs.map((pair) => (
            <TurnPair
              key={[pair.left, pair.right].map((side) => `${side?.run} ${side?.turn}`).join()}
              {...{ pair, runs }}
            />
          ))
        }
      </Paged>
    </>
  );
}

function RunCard({ name, run }: { name: string; run: Run }): ReactNode {
  return (
    <section className="card stack tight" aria-label={`Run ${name}`}>
      <h2>
        {name}:{" "}
        <Link to={`/runs/${run.id}`}>
          <code>{run.id}</code>
        </Link>
      </h2>
      <div className="row">
        <RunStatus run={run} />
        <Scripted when={run.scripted} />
      </div>
      <Facts
        of={{
          Protocol: <SourceLink run={run} />,
          ...usageFacts(run.usage),
          Reused: run.reused && savingText(run.reused),
        }}
      />
    </section>
  );
}
