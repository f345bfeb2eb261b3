import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useNavigate } from "react-router";
import { stringify } from "yaml";
import { FormDialog } from "../parts/dialog.tsx";
import { isConflict, putDraft } from "./queries.ts";

function starter(name: string, model: string): string {
  return `${stringify({ name, model })}
inputs:
  question: string

nodes:
  writer:
    label: Writer
    prompt: "Answer this question: {{input.question}}"
  editor:
    label: Editor
    prompt: Make this answer shorter and clearer.

# Each entry is a path along which work passes.
edges:
  - [writer, editor]
`;
}

async function create(form: FormData): Promise<string> {
  const name = String(form.get("protocol"));
  await putDraft(name, starter(name, String(form.get("model")).trim())).catch((error: unknown) => {
    throw isConflict(error) ? new Error(`There is already a protocol named "${name}"; choose another name`) : error;
  });
  return name;
}

export function NewProtocol({ onClose }: { onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const creation = useMutation({ mutationFn: create, onSuccess: (name) => navigate(`/protocols/${name}`) });
  return (
    <FormDialog title="New protocol" action="Create" state={creation} onSubmit={creation.mutate} onClose={onClose}>
      <p className="muted">It starts as a chain of two agents, for you to change.</p>
      <label className="field">
        Name
        <input name="protocol" required autoComplete="off" pattern="[A-Za-z0-9][\w.\-]*" maxLength={64} />
        <small className="muted">A letter or digit, then letters, digits, _ . and -</small>
      </label>
      <label className="field">
        Model
        <input name="model" required defaultValue="openai/gpt-5-mini" />
        <small className="muted">A connection, a slash and the model's id</small>
      </label>
    </FormDialog>
  );
}
