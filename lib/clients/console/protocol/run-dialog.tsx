import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useId, useState } from "react";
import { own } from "../../../base/json.ts";
import { api, queries, type Run, unwrap } from "../api.ts";
import { FormDialog } from "../parts/dialog.tsx";
import { type Declared, declaredInputs, emptyName, fieldName, inputOf, kindOf, typedText } from "./inputs.ts";
import { publishText } from "./queries.ts";

function InputField({ input, last }: { input: Declared; last: unknown }): ReactNode {
  const id = useId();
  const kind = kindOf(input);
  const required = input.fallback === undefined;
  const [typed, setTyped] = useState<string>();
  const [ticked, setTicked] = useState<boolean>();
  const value = typed ?? typedText(input, last);
  const mayBeEmpty = kind === "text" && !input.choices && input.fallback !== "" && value === "";
  const isEmpty = mayBeEmpty && (ticked ?? last === "");
  const common = {
    id,
    name: fieldName(input.name),
    required: required && !isEmpty,
    value,
    onChange: ({ target }: { target: { value: string } }) => setTyped(target.value),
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
      {mayBeEmpty && (
        <label className="row muted">
          <input
            type="checkbox"
            name={emptyName(input.name)}
            checked={isEmpty}
            onChange={({ target }) => setTicked(target.checked)}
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
  const inputs = declaredInputs(protocol);
  const start = useMutation({
    async mutationFn(form: FormData): Promise<Run> {
      const input = inputOf(inputs, form);
      const { revision } = await publishText(name, source, false);
      void queries.invalidateQueries({ queryKey: ["protocols", name, "revisions"] });
      return unwrap(api.POST("/v1/runs", { body: { protocol: name, revision, input } }));
    },
    onSuccess(run: Run): void {
      onStart(run);
      onClose();
    },
  });
  return (
    <FormDialog title={`Run ${name}`} action="Start" state={start} onSubmit={start.mutate} onClose={onClose}>
      <p className="muted">This runs the text as it stands. The saved draft and the live revision stay as they are.</p>
      {inputs.map((input) => {
        const given = own(last, input.name);
        const isDefault = JSON.stringify(given) === JSON.stringify(input.fallback);
        return <InputField key={input.name} input={input} last={isDefault ? undefined : given} />;
      })}
    </FormDialog>
  );
}
