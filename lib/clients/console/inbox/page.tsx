import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link } from "react-router";
import { api, unwrap } from "../api.ts";
import { useLack } from "../me.ts";
import { useAddress } from "../parts/address.ts";
import { Heading } from "../parts/heading.tsx";
import { Paged } from "../parts/paged.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Views } from "../parts/views.tsx";
import { type FormProps, type Park, usePark } from "./confirmation.ts";
import { Overtaken } from "./overtaken.tsx";
import { ParkCard, sourceOf, sourcePath } from "./park.tsx";

type Props = Pick<FormProps, "onConfirmed">;

const STATES = { open: "Open", confirmed: "Confirmed" };

/** Takes the focus, which would otherwise be lost with the park's form. */
function Receipt({ park }: { park: Park }): ReactNode {
  const notice = useRef<HTMLParagraphElement>(null);
  useEffect(() => notice.current?.focus(), []);
  return (
    <p ref={notice} role="status" tabIndex={-1} className="notice good">
      {`${sourceOf(park)} is ${park.kind === "decision" ? "answered" : "confirmed"}.`}
      <Link to={park.story ? `/backlogs/${park.backlog}` : sourcePath(park)}>
        See the {park.story ? "board" : park.backlog ? "ledger" : "run"}
      </Link>
    </p>
  );
}

function OnePark({ id, onConfirmed }: Props & { id: string }): ReactNode {
  return <Loaded query={usePark(id)}>{(park) => <ParkCard key={id} park={park} onConfirmed={onConfirmed} />}</Loaded>;
}

function Parks({ onConfirmed }: Props): ReactNode {
  const address = useAddress();
  const state = address.get("state") === "confirmed" ? "confirmed" : "open";
  const filter = { state, run: address.get("run"), backlog: address.get("backlog") } as const;
  const sources = [filter.backlog && `the backlog ${filter.backlog}`, filter.run && `the run ${filter.run}`].filter(
    Boolean,
  );
  return (
    <>
      <Views label="Parks by state" name="state" views={STATES} current={state} />
      {sources.length > 0 && <p className="muted text">Only from {sources.join(" and ")}.</p>}
      <Paged
        queryKey={["parks", "list", filter]}
        read={(cursor) => unwrap(api.GET("/v1/parks", { params: { query: { ...filter, cursor, limit: 25 } } }))}
        empty={
          <Empty title={state === "open" ? "Nothing is waiting for you" : "Nothing has been confirmed yet"}>
            When an agent needs a step or a decision that only a person can take, it shows here.
          </Empty>
        }
      >
        {(parks) => parks.map((park) => <ParkCard key={park.id} park={park} onConfirmed={onConfirmed} />)}
      </Paged>
    </>
  );
}

export default function InboxPage(): ReactNode {
  const address = useAddress();
  const [confirmed, setConfirmed] = useState<Park>();
  const id = address.get("park");
  const lack = useLack("operator");
  return (
    <div className="stack inbox">
      <Heading title="Inbox">
        {(id ?? address.get("run") ?? address.get("backlog")) && <Link to="/inbox">See the whole inbox</Link>}
      </Heading>
      {confirmed && <Receipt key={confirmed.id} park={confirmed} />}
      <Overtaken onConfirmed={setConfirmed} />
      {lack && <p className="notice plain">{lack} You can read the inbox, but not answer.</p>}
      {id ? <OnePark id={id} onConfirmed={setConfirmed} /> : <Parks onConfirmed={setConfirmed} />}
    </div>
  );
}
