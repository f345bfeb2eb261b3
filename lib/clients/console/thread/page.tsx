import { type ReactNode, useEffect, useRef, useState } from "react";
import { Link, useNavigate, useParams } from "react-router";
import { api, queries, type Run, unwrap } from "../api.ts";
import { Overtaken } from "../inbox/overtaken.tsx";
import { Action } from "../parts/action.tsx";
import { useAddress } from "../parts/address.ts";
import { Heading } from "../parts/heading.tsx";
import { counted } from "../parts/quantities.tsx";
import { useAsk } from "../parts/question.tsx";
import { Empty, Loaded } from "../parts/states.tsx";
import { Composer } from "./composer.tsx";
import { Exchange, Unanswered } from "./exchange.tsx";
import { type Thread, threadKey, useFailedRuns, useRecipient, useThread } from "./queries.ts";

const SHOWN_AT_ONCE = 50;
/** Each is polled. */
const MOST_QUEUED_SHOWN = 10;

type Line = { id: string; at: string; exchange?: Thread["items"][number] };

/** The answered messages with the failed ones among them, and then the queue. */
function linesOf(thread: Thread | null, failed: Run[], seen: ReadonlyMap<string, string>): Line[] {
  const { items = [], queue = [] } = thread ?? {};
  const placed = new Set([...items.map(({ runId }) => runId), ...queue]);
  const left = new Map([
    ...seen,
    ...failed.map(({ id, createdAt, stoppedAt }) => [id, stoppedAt ?? createdAt] as const),
  ]);
  const past: Line[] = [
    ...items.map((exchange) => ({ id: exchange.runId, at: exchange.at, exchange })),
    ...[...left].filter(([id]) => !placed.has(id)).map(([id, at]) => ({ id, at })),
  ];
  return [
    ...past.sort((a, b) => a.at.localeCompare(b.at)),
    ...queue.slice(0, MOST_QUEUED_SHOWN).map((id) => ({ id, at: "" })),
  ];
}

function Conversation({ name, thread }: { name: string; thread: Thread | null }): ReactNode {
  const address = useAddress();
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  // A run that ends with no answer leaves the queue, and must not vanish from the page with it.
  const [seen, setSeen] = useState<ReadonlyMap<string, string>>(new Map());
  const fresh = thread?.queue.slice(0, MOST_QUEUED_SHOWN).filter((id) => !seen.has(id)) ?? [];
  if (thread && fresh.length > 0) setSeen(new Map([...seen, ...fresh.map((id) => [id, thread.updatedAt] as const)]));
  const lines = linesOf(thread, useFailedRuns(thread), seen);
  const hidden = (thread?.queue.length ?? 0) - MOST_QUEUED_SHOWN;
  const chosen = address.get("protocol");
  const recipient = useRecipient(chosen, lines.at(-1)?.id, thread?.items.at(-1)?.protocol);

  const end = useRef<HTMLDivElement>(null);
  const isReady = Boolean(recipient.data);
  useEffect(() => {
    if (isReady) end.current?.scrollIntoView({ block: "nearest" });
  }, [isReady]);

  function onSent({ id, createdAt }: Run): void {
    setSeen((before) => new Map(before).set(id, createdAt));
    void queries.invalidateQueries({ queryKey: threadKey(name) });
  }

  return (
    <>
      {lines.length > shown && (
        <button type="button" className="more" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
          Show earlier messages
        </button>
      )}
      <ol className="stack chat" aria-label="Messages">
        {lines
          .slice(-shown)
          .map(({ id, exchange }) =>
            exchange ? (
              <Exchange key={id} exchange={exchange} />
            ) : (
              <Unanswered key={id} id={id} thread={name} isFirst={id === thread?.queue[0]} />
            ),
          )}
      </ol>
      {hidden > 0 && <p className="muted">{counted(hidden, "more message")} in the queue.</p>}
      <Overtaken />
      <Loaded query={recipient}>
        {(to) =>
          to ? (
            <div ref={end} className="stack tight">
              <Composer thread={name} recipient={to} onSent={onSent} />
              <p className="muted caption">
                To <Link to={`/protocols/${to.name}`}>{to.name}</Link>, revision {to.revision}.{" "}
                {!chosen && <Link to={address.with({ protocol: to.name })}>Use the live revision</Link>}
              </p>
            </div>
          ) : (
            <Empty title="No messages">
              <Link to={`/threads?new=${name}`}>Choose a protocol to talk to</Link>
            </Empty>
          )
        }
      </Loaded>
    </>
  );
}

export default function ThreadPage(): ReactNode {
  const { name = "" } = useParams();
  const query = useThread(name);
  const ask = useAsk();
  const navigate = useNavigate();

  async function remove(): Promise<void> {
    await unwrap(api.DELETE("/v1/threads/{name}", { params: { path: { name } } }));
    await navigate("/threads");
    queries.removeQueries({ queryKey: threadKey(name) });
  }

  function askToDelete(): void {
    const body = <p>Its history is erased for good. Its runs stay.</p>;
    ask({ title: `Delete ${name}?`, body, action: "Delete the thread", act: remove });
  }

  return (
    <div className="stack inbox">
      <Heading title={name}>
        {query.data && (
          <Action
            needs={["write"]}
            unless={query.data.queue.length > 0 && "Some of its runs have not ended."}
            onClick={askToDelete}
          >
            Delete thread
          </Action>
        )}
      </Heading>
      <Loaded query={query}>{(thread) => <Conversation name={name} thread={thread} />}</Loaded>
    </div>
  );
}
