import type { ReactNode } from "react";
import { Link } from "react-router";
import { answerText } from "../../../protocol/answer-text.ts";
import { outcomeOf, type PersonRequest } from "../../client/requests.ts";
import { Badge, Status } from "../parts/badges.tsx";
import { When } from "../parts/quantities.tsx";
import { Quoted, Text } from "../parts/text.tsx";
import type { RequestProps } from "./answering.ts";
import { Approval, Arguments } from "./approval.tsx";
import { FormReply, TextReply } from "./reply.tsx";

const FORMS = { approval: Approval, question: TextReply, form: FormReply };

export function askerOf({ protocol, turn }: PersonRequest): string {
  return `${protocol} / ${turn}`;
}

function Closed({ request }: RequestProps): ReactNode {
  const { kind, answer, answeredBy, closedAt } = request;
  const title = answer?.arguments ? "Called instead with" : kind === "approval" ? "Reason" : "Answer";
  return (
    <>
      <Quoted title={title} text={(answer && answerText(answer)) ?? null} />
      {answeredBy && closedAt && (
        <span className="muted caption">
          By {answeredBy.name}, <When at={closedAt} />
        </span>
      )}
    </>
  );
}

export function RequestCard(props: RequestProps): ReactNode {
  const { request } = props;
  const { kind, state, runId, childRun, tool, question, createdAt, expiresAt } = request;
  const Form = state === "open" ? FORMS[kind] : Closed;
  return (
    <article className="card stack snug park" aria-label={`${askerOf(request)}: ${kind}`}>
      <div className="heading">
        <div className="row">
          <h2>
            <Link to={`/runs/${childRun ?? runId}`}>{askerOf(request)}</Link>
          </h2>
          <Badge tone={state === "open" ? "warn" : "plain"}>{kind}</Badge>
          {state !== "open" && <Status of={outcomeOf(request)} />}
        </div>
        <div className="row muted caption">
          <When at={createdAt} />
          {state === "open" && expiresAt && (
            <span>
              Expires <When at={expiresAt} />
            </span>
          )}
        </div>
      </div>
      {question !== null && <Text>{question}</Text>}
      {tool !== null && (
        <>
          <p className="text">
            A call of <code>{tool}</code>, with:
          </p>
          <Arguments of={request.arguments} />
        </>
      )}
      <Form {...props} />
    </article>
  );
}
