import { type ReactNode, useId } from "react";
import { keep } from "../parts/kept.ts";
import { FileField } from "./file-field.tsx";
import { type Entry, emptyName, fieldName, kindOf } from "./inputs.ts";

type Props = { form: string; entry: Entry };

export function InputField(props: Props): ReactNode {
  return props.entry.input.type === "file" ? <FileField {...props} /> : <TypedField {...props} />;
}

function TypedField({ form, entry: { input, text, isEmpty } }: Props): ReactNode {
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
  const need = required
    ? "required"
    : input.fallback === null
      ? "optional"
      : `by default ${JSON.stringify(input.fallback)}`;
  return (
    <div className="field">
      <label htmlFor={id}>{input.name}</label>
      {input.choices ? (
        <select {...common}>
          <option value="">{required ? "Choose…" : input.fallback === null ? "None" : "The default"}</option>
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
