import type { ReactNode } from "react";
import { own } from "../../../base/json.ts";
import { api, queries, type Run, unwrap } from "../api.ts";
import { FormDialog } from "../parts/dialog.tsx";
import { sendOnce } from "../parts/idempotency.ts";
import { forget, formId, useKept } from "../parts/kept.ts";
import { useWrite } from "../parts/write.ts";
import { InputField } from "./input-field.tsx";
import { declaredInputs, entryOf, inputOf } from "./inputs.ts";
import { publishText } from "./queries.ts";

type Props = {
  name: string;
  source: string;
  protocol: unknown;
  last: Record<string, unknown> | undefined;
  onStart(run: Run): void;
  onClose(): void;
};

export function RunDialog({ name, source, protocol, last = {}, onStart, onClose }: Props): ReactNode {
  const form = formId(`/protocols/${name}`, "run");
  const typed = useKept(form);
  const entries = declaredInputs(protocol).map((input) => entryOf(input, typed, own(last, input.name)));
  const start = useWrite({
    async send(): Promise<Run> {
      const input = inputOf(entries);
      const { revision } = await publishText(name, source, false);
      void queries.invalidateQueries({ queryKey: ["protocols", name, "revisions"] });
      const body = { protocol: name, revision, input, stream: true };
      return sendOnce(form, body, (header) => unwrap(api.POST("/v1/runs", { params: { header }, body })));
    },
    onSuccess(run: Run): void {
      forget(form);
      onStart(run);
      onClose();
    },
    about: typed,
  });
  return (
    <FormDialog
      title={`Run ${name}`}
      action="Start"
      state={start}
      write={form}
      onSubmit={() => start.send(undefined)}
      onClose={onClose}
    >
      <p className="muted">This runs the text as it stands. The saved draft and the live revision stay as they are.</p>
      {entries.map((entry) => (
        <InputField key={entry.input.name} form={form} entry={entry} />
      ))}
    </FormDialog>
  );
}
