import { memo, type ReactNode, useState } from "react";
import { Link } from "react-router";
import { isObject } from "../../../base/json.ts";
import { nodeOfTurn, placeText } from "../../client/turns.ts";
import { isActive, type Run } from "../api.ts";
import type { Team } from "../graph/team.ts";
import { useAddress } from "../parts/address.ts";
import { Status } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { Fields } from "../parts/facts.tsx";
import { Names } from "../parts/folds.tsx";
import { Loaded } from "../parts/states.tsx";
import { Text } from "../parts/text.tsx";
import { type Entry, type Excerpt, nested, readTranscript, USER, utterancesOf } from "./messages.ts";
import { usePart } from "./queries.ts";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });
const MESSAGES_PER_READ = 1000;
const VERBS: Record<Entry["kind"], string> = { message: "to", question: "asks", reply: "replies to" };

/** Choosing a node doesn't draw it again. */
export const Transcript = memo(Messages);

function Messages({ run, team }: { run: Run; team: Team | undefined }): ReactNode {
  const [most, setMost] = useState(MESSAGES_PER_READ);
  const query = usePart<Excerpt>(run, {
    name: ["transcript"],
    deps: [most],
    isLive: isActive(run),
    read: (before) => readTranscript(run.id, most, before?.messages),
  });
  const isPeer = (id: string): boolean => ["lead", "peer"].includes(team?.members.get(id)?.role ?? "");
  return (
    <section className="card stack" aria-label="Transcript">
      <h2>Transcript</h2>
      <Loaded query={query}>
        {({ messages, isWhole }) =>
          messages.length === 0 ? (
            <p className="muted">{isActive(run) ? "Nothing has been said yet." : "Nothing was said."}</p>
          ) : (
            <Capped
              items={utterancesOf(messages)}
              readMore={isWhole ? undefined : () => setMost(messages.length + MESSAGES_PER_READ)}
            >
              {(shown) => <Entries entries={nested(shown, isPeer)} team={team} />}
            </Capped>
          )
        }
      </Loaded>
    </section>
  );
}

function Entries({ entries, team }: { entries: Entry[]; team: Team | undefined }): ReactNode {
  const labelOf = (id: string): string => team?.members.get(id)?.label ?? id;
  return (
    <ol className="transcript">
      {entries.map(({ sequence, kind, from, to, turn, state, text, createdAt, inside }) => (
        <li key={sequence} className={`stack tight ${from === USER ? "from-user" : kind}`}>
          <div className="row">
            <strong>{labelOf(from)}</strong>
            <span className="muted">{state === "rejected" || state === "cancelled" ? "to" : VERBS[kind]}</span>
            <Names of={to.map(labelOf)} noun="node" />
            {turn && <TurnLink turn={turn} />}
            {state && state !== "completed" && <Status of={state} />}
            <time dateTime={createdAt} title={createdAt}>
              {CLOCK.format(new Date(createdAt))}
            </time>
          </div>
          <Said text={text} role={team?.members.get(from)?.role} />
          {inside.length > 0 && <Entries entries={inside} team={team} />}
        </li>
      ))}
    </ol>
  );
}

function TurnLink({ turn }: { turn: string }): ReactNode {
  return (
    <Link to={useAddress().with({ node: nodeOfTurn(turn), turn })} replace>
      {placeText(turn)}
    </Link>
  );
}

/** A script or a score has only fields, which the transcript gives as JSON. */
function Said({ text, role }: { text: string; role: string | undefined }): ReactNode {
  const fields: unknown = (role === "script" || role === "score") && text.startsWith("{") && JSON.parse(text);
  return isObject(fields) ? <Fields of={fields} /> : <Text>{text}</Text>;
}
