import { type ReactNode, useId } from "react";
import { own } from "../../../base/json.ts";
import { api, queries, type Run, unwrap } from "../api.ts";
import { FormDialog } from "../parts/dialog.tsx";
import { sendOnce } from "../parts/idempotency.ts";
import { forget, formId, keep, useKept } from "../parts/kept.ts";
import { useWrite } from "../parts/write.ts";
import { declaredInputs, type Entry, emptyName, entryOf, fieldName, inputOf, kindOf } from "./inputs.ts";
import { publishText } from "./queries.ts";

function InputField({ form, entry: { input, text, isEmpty } }: { form: string; entry: Entry }): ReactNode {
  const id = useId();
  const kind = kindOf(input);
  const required = input.fallback === undefined;
  const common = {
    id,
    required: required && !isEmpty,
    value: text,
    onChange: ({ target }: { target: { value: string } }) => keep(form, { [fieldName(input.name)]: target.value }),
    "aria-describedby": `${id}-about`,
  };
  const type = kind === "json" && !input.choices ? `${input.type}, as JSON` : input.type;
  const need = required ? "required" : `by default ${JSON.stringify(input.fallback)}`;
  return (
    <div className="field">
      <label htmlFor={id}>{input.name}</label>
      {input.choices ? (
        <select {...common}>
          <option value="">{required ? "Choose…" : "The default"}</option>
          {input.choices.map((choice) => (
            <option key={JSON.stringify(choice)} value={JSON.stringify(choice)}>
              {String(choice)}
            </option>
          ))}
        </select>
      ) : kind === "integer" || kind === "number" ? (
        <input {...common} type="number" step={kind === "integer" ? 1 : "any"} />
      ) : (
        <textarea {...common} rows={3} />
      )}
      <small id={`${id}-about`} className="muted text">
        {[input.description, type, need].filter(Boolean).join(" · ")}
      </small>
      {isEmpty !== undefined && (
        <label className="row muted">
          <input
            type="checkbox"
            checked={isEmpty}
            onChange={({ target }) => keep(form, { [emptyName(input.name)]: String(target.checked) })}
          />
          Send {input.name} as an empty string
        </label>
      )}
    </div>
  );
}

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
      const body = { protocol: name, revision, input };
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
