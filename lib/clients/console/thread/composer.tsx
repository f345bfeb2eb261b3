import type { KeyboardEvent, ReactNode, SyntheticEvent } from "react";
import { own } from "../../../base/json.ts";
import { messageInput } from "../../../protocol/thread-message.ts";
import { api, type Run, unwrap } from "../api.ts";
import { useLack } from "../me.ts";
import { Action } from "../parts/action.tsx";
import { isUnanswered, sendOnce } from "../parts/idempotency.ts";
import { forget, formId, keep, keptNow, useKept } from "../parts/kept.ts";
import { Failure } from "../parts/states.tsx";
import { useWrite } from "../parts/write.ts";
import { InputField } from "../protocol/input-field.tsx";
import { declaredInputs, entryOf, fieldName, inputOf, kindOf } from "../protocol/inputs.ts";
import type { Recipient } from "./queries.ts";

type Props = { thread: string; recipient: Recipient; onSent(run: Run): unknown };

export function Composer({ thread, recipient: { name, revision, protocol, last }, onSent }: Props): ReactNode {
  const form = formId(`/threads/${thread}`, "message");
  const typed = useKept(form);
  const isLocked = useLack("run") !== undefined;
  const inputs = declaredInputs(protocol);
  const texts = inputs.filter((input) => kindOf(input) === "text" && !input.choices);
  const main = messageInput(texts.map((input) => ({ name: input.name, isRequired: input.fallback === undefined })));
  const others = inputs
    .filter((input) => input.name !== main)
    .map((input) => entryOf(input, typed, own(last, input.name)));
  const message = (main && typed[fieldName(main)]) ?? "";
  const unless = main !== undefined && !message.trim() && "Type a message first.";

  const post = useWrite({
    async send(_sent: typeof typed): Promise<Run> {
      const body = {
        protocol: name,
        revision,
        thread,
        stream: true,
        input: { ...inputOf(others), ...(main && { [main]: message }) },
      };
      return sendOnce(form, body, (header) => unwrap(api.POST("/v1/runs", { params: { header }, body })));
    },
    onSuccess(run, sent): void {
      // What was typed while it was on its way is the next message.
      const next = main && keptNow(form)[fieldName(main)];
      const rest =
        main && next?.startsWith(sent[fieldName(main)] ?? "") ? next.slice(sent[fieldName(main)]?.length) : next;
      if (main) keep(form, { [fieldName(main)]: rest || undefined });
      else forget(form);
      onSent(run);
    },
  });

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    if (!unless) void post.send(typed);
  }

  function sendOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  return (
    <form className="card stack snug" aria-label="Next message" onSubmit={submit}>
      <fieldset className="stack snug bare" disabled={isLocked}>
        {others.map((entry) => (
          <InputField key={entry.input.name} form={form} entry={entry} />
        ))}
        {main && (
          <textarea
            aria-label="Message"
            placeholder="Enter sends, and Shift+Enter starts a new line"
            rows={3}
            value={message}
            onChange={({ target }) => keep(form, { [fieldName(main)]: target.value || undefined })}
            onKeyDown={sendOnEnter}
          />
        )}
      </fieldset>
      {post.error && <Failure error={post.error} />}
      {!post.isPending && isUnanswered(form) && (
        <p className="notice warn">The last try may have arrived. Sent again unchanged, it can't be answered twice.</p>
      )}
      <Action type="submit" className="primary more" needs={["run"]} unless={unless} isBusy={post.isPending}>
        Send
      </Action>
    </form>
  );
}
