import { memo, type ReactNode } from "react";
import { isActive, POLL_MS, type Run } from "../api.ts";
import { Status } from "../parts/badges.tsx";
import { Capped } from "../parts/capped.tsx";
import { Names } from "../parts/folds.tsx";
import { Loaded } from "../parts/states.tsx";
import { Text } from "../parts/text.tsx";
import { type Message, readTranscript, type Utterance, utterancesOf } from "./messages.ts";
import { usePart } from "./queries.ts";

const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

/** Choosing a node doesn't draw it again. */
export const Transcript = memo(Messages);

function Messages({ run }: { run: Run }): ReactNode {
  const query = usePart<Message[]>(run, {
    name: ["transcript"],
    everyMs: isActive(run) && POLL_MS.active,
    read: (before) => readTranscript(run.id, before),
  });
  return (
    <section className="card stack" aria-label="Transcript">
      <h2>Transcript</h2>
      <Loaded query={query}>
        {(messages) =>
          messages.length === 0 ? (
            <p className="muted">{isActive(run) ? "Nothing has been said yet." : "Nothing was said."}</p>
          ) : (
            <Capped items={utterancesOf(messages)}>
              {(shown) => (
                <ol className="run-messages">
                  {shown.map((utterance) => (
                    <MessageItem key={utterance.sequence} {...utterance} />
                  ))}
                </ol>
              )}
            </Capped>
          )
        }
      </Loaded>
    </section>
  );
}

function MessageItem({ from, to, state, text, createdAt }: Utterance): ReactNode {
  return (
    <li className={from === "user" ? "stack tight from-user" : "stack tight"}>
      <div className="row">
        <strong>
          <code>{from}</code>
        </strong>
        <span className="muted">to</span>
        <Names of={to} noun="node" />
        {state && state !== "completed" && <Status of={state} />}
        <time dateTime={createdAt} title={createdAt}>
          {CLOCK.format(new Date(createdAt))}
        </time>
      </div>
      <Text>{text}</Text>
    </li>
  );
}
