import { type ReactNode, useState } from "react";
import { isObject } from "../../../base/json.ts";
import { visibleJson } from "../../../protocol/answer-text.ts";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { keep, useKept } from "../parts/kept.ts";
import { useAsk } from "../parts/question.tsx";
import { Failure } from "../parts/states.tsx";
import { exactJson } from "../protocol/inputs.ts";
import { type RequestProps, requestForm, useAnswer } from "./answering.ts";

const MAX_ROWS = 16;

/** Never clipped, since the part left out would be approved too. */
export function Arguments({ of }: { of: unknown }): ReactNode {
  return <div className="text code">{visibleJson(of)}</div>;
}

function readEdit(text: string): { values?: Record<string, unknown>; problem?: string } {
  try {
    const values = exactJson("Arguments", text);
    return isObject(values) ? { values } : { problem: 'Arguments: must be an object, such as {"amount": 20}' };
  } catch (error) {
    return { problem: error instanceof Error ? error.message : String(error) };
  }
}

export function Approval(props: RequestProps): ReactNode {
  const { id, tool, arguments: asked } = props.request;
  const answer = useAnswer(props);
  const ask = useAsk();
  const isLocked = useLack("operator") !== undefined;
  const form = requestForm(id);
  const { arguments: edited, reason = "" } = useKept(form);
  const [isOpened, setOpened] = useState(false);
  const original = visibleJson(asked);
  const isEditing = isOpened || edited !== undefined;
  const { values, problem } = edited === undefined ? {} : readEdit(edited);
  const instead = values && visibleJson(values) !== original ? values : undefined;

  // The list may move under the pointer, so the question shows the call again.
  function askToApprove(): void {
    const body = (
      <>
        <p>The tool is called once, with {instead ? "the arguments as you edited them" : "these arguments"}.</p>
        <Arguments of={instead ?? asked} />
      </>
    );
    const act = (): unknown => answer.send(() => ({ approved: true, arguments: instead }));
    ask({ title: `Approve ${tool}?`, body, action: "Approve the call", act });
  }

  function toggleEditing(): void {
    if (isEditing) keep(form, { arguments: undefined });
    setOpened(!isEditing);
  }

  return (
    <>
      {isEditing && (
        <label className="field">
          <span className="muted">Arguments to use instead, as JSON</span>
          <textarea
            className="json"
            rows={Math.min(original.split("\n").length, MAX_ROWS)}
            spellCheck={false}
            value={edited ?? original}
            disabled={isLocked}
            onChange={({ target }) => keep(form, { arguments: target.value })}
          />
        </label>
      )}
      {problem && (
        <p role="status" className="notice bad">
          {problem}
        </p>
      )}
      <div className="row">
        <Action
          className="primary"
          needs={["operator"]}
          unless={problem}
          isBusy={answer.isPending}
          onClick={askToApprove}
        >
          {instead ? "Approve as edited" : "Approve"}
        </Action>
        <Action needs={["operator"]} onClick={toggleEditing}>
          {isEditing ? "Discard the edit" : "Edit the arguments"}
        </Action>
      </div>
      <div className="row">
        <input
          className="wide"
          aria-label="Reason for rejecting"
          placeholder="Reason for the model (optional)"
          value={reason}
          disabled={isLocked}
          onChange={({ target }) => keep(form, { reason: target.value || undefined })}
        />
        <Action
          needs={["operator"]}
          isBusy={answer.isPending}
          onClick={() => answer.send(() => ({ approved: false, reason: reason.trim() || undefined }))}
        >
          Reject
        </Action>
      </div>
      {answer.error && <Failure error={answer.error} />}
    </>
  );
}
