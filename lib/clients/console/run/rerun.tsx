import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Link, useNavigate } from "react-router";
import { valueAt } from "../../../base/json.ts";
import { isJudge } from "../../client/judges.ts";
import { api, isActive, queries, type Run, unwrap } from "../api.ts";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { FormDialog } from "../parts/dialog.tsx";
import { sendOnce, unansweredRequest } from "../parts/idempotency.ts";
import { formId } from "../parts/kept.ts";
import { Loaded } from "../parts/states.tsx";
import { useWrite } from "../parts/write.ts";
import { Changes } from "../protocol/changes.tsx";
import { publishText } from "../protocol/queries.ts";
import { type Choice, choiceOf, type Offered, RevisionChooser, readOffered } from "./revision-chooser.tsx";

/** Without `from`, only what has changed runs afresh. */
type Props = { run: Run; from?: string };

/** A child run is run again with its parent. A judge's protocol was never published. */
export function Rerun({ run, from }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (run.parent || run.backlog || isJudge(run)) return null;
  return (
    <>
      <Action
        needs={["run"]}
        unless={isActive(run) && "The run is still going."}
        className={from && "slim"}
        onClick={() => setOpen(true)}
      >
        {from ? "Run again from here" : "Run again, reusing this run"}
      </Action>
      {isOpen && <RerunDialog run={run} from={from} onClose={() => setOpen(false)} />}
    </>
  );
}

/** A try that got no reply is offered again unchanged, even if a newer revision has been published since. */
function unansweredChoice(form: string): Choice | undefined {
  const request = unansweredRequest(form);
  return request === undefined ? undefined : choiceOf(valueAt(request, ["revision"]));
}

function RerunDialog({ run, from, onClose }: Props & { onClose(): void }): ReactNode {
  const { id, protocol } = run;
  const navigate = useNavigate();
  const [mayRead, mayWrite] = [useLack("read") === undefined, useLack("write") === undefined];
  const query = useQuery({
    queryKey: ["protocols", protocol, "offered"],
    queryFn: () => readOffered(protocol),
    enabled: mayRead,
    gcTime: 0,
  });
  const draft = mayWrite ? query.data?.draft : undefined;
  const form = formId(`/runs/${id}`, from ? `rerun from ${from}` : "rerun");
  const [choice, choose] = useState(() => unansweredChoice(form));
  // The newest is where a mended prompt is, live or not.
  const chosen = choice ?? query.data?.listed[0]?.revision ?? "live";
  const target = chosen === "draft" ? draft : chosen !== "live" && chosen !== run.revision && chosen;

  const start = useWrite({
    async send(): Promise<Run> {
      if (mayRead && !query.data)
        throw new Error("The protocol's revisions have not been read, so nothing was started.");
      const fixed = chosen === "draft" ? (await publishText(protocol, draft ?? "", false)).revision : chosen;
      choose(fixed);
      const body = { protocol, revision: fixed === "live" ? undefined : fixed, reuse: { run: id, from }, stream: true };
      return sendOnce(form, body, (header) => unwrap(api.POST("/v1/runs", { params: { header }, body })));
    },
    onSuccess(started: Run): void {
      onClose();
      for (const resource of ["runs", "protocols"]) void queries.invalidateQueries({ queryKey: [resource] });
      void navigate(`/runs/${started.id}${from ? `?node=${from}` : ""}`);
    },
  });
  const chooser = (offered: Offered): ReactNode => (
    <RevisionChooser {...offered} {...{ run, draft, chosen }} onChoose={choose} />
  );
  return (
    <FormDialog
      title={from ? `Run again from ${from}` : "Run again, reusing this run"}
      action="Start"
      state={start}
      write={form}
      onSubmit={() => start.send(undefined)}
      onClose={onClose}
    >
      <p>
        This starts a new run with the same input. {from && `The node "${from}" and all that follows it run afresh. `}
        {from ? "Any other turn" : "A turn"} that finished is reused at no cost, unless what it depends on has changed.
      </p>
      {mayRead ? <Loaded query={query}>{chooser}</Loaded> : chooser({ listed: [] })}
      {query.data && mayWrite && chosen === run.revision && (
        <p className="muted">
          To mend a prompt first, <Link to={`/protocols/${protocol}`}>edit the protocol</Link>, save it, and choose the
          saved draft here.
        </p>
      )}
      {mayRead && target && run.revision > 0 && (
        <section className="stack tight" aria-label="Changes">
          <h3 className="run-caption">What it changes from this run's revision</h3>
          <Changes name={protocol} from={run.revision} to={target} />
        </section>
      )}
    </FormDialog>
  );
}
