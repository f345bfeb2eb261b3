import type { ReactNode } from "react";
import type { Schemas } from "../api.ts";
import { Fields, Titled } from "../parts/facts.tsx";
import { Attachments } from "../parts/files.tsx";
import { Names } from "../parts/folds.tsx";
import { Text } from "../parts/text.tsx";

type Props = { system: string | null; prompt: string; attachments?: Schemas["Attachment"][]; run?: string };

export function Messages({ system, prompt, attachments, run }: Props): ReactNode {
  return (
    <div className="stack tight">
      {system && (
        <Titled title="System">
          <Text code>{system}</Text>
        </Titled>
      )}
      <Attachments of={attachments} run={run} />
      <Titled title="Prompt">
        <Text code>{prompt}</Text>
      </Titled>
    </div>
  );
}

/** What a tool node or a protocol node is given in place of a prompt. */
export function Values({ type, values }: { type: string | null; values: Record<string, unknown> }): ReactNode {
  return (
    <Titled title={type === "tool" ? "Arguments" : "The child's input"}>
      {Object.keys(values).length > 0 ? <Fields of={values} exact /> : <span className="muted">None</span>}
    </Titled>
  );
}

export function Contacts({ title, labels }: { title: string; labels: string[] }): ReactNode {
  return (
    <Titled title={title}>
      <div>{labels.length > 0 ? <Names of={labels} noun="node" /> : <span className="muted">No other node</span>}</div>
    </Titled>
  );
}
