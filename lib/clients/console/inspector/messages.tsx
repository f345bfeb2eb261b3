import type { ReactNode } from "react";
import { Titled } from "../parts/facts.tsx";
import { Names } from "../parts/folds.tsx";
import { Text } from "../parts/text.tsx";

export function Messages({ system, prompt }: { system: string | null; prompt: string }): ReactNode {
  return (
    <div className="stack tight">
      {system && (
        <Titled title="System">
          <Text code>{system}</Text>
        </Titled>
      )}
      <Titled title="Prompt">
        <Text code>{prompt}</Text>
      </Titled>
    </div>
  );
}

export function Contacts({ title, labels }: { title: string; labels: string[] }): ReactNode {
  return (
    <Titled title={title}>
      <div>{labels.length > 0 ? <Names of={labels} noun="node" /> : <span className="muted">No other node</span>}</div>
    </Titled>
  );
}
