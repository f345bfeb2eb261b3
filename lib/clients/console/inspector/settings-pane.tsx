import { type ReactNode, useRef, useState } from "react";
import { PromptEditor } from "../editor/prompt-editor.tsx";
import type { Legal } from "../editor/references.ts";
import { Text } from "../parts/text.tsx";
import { nodeText } from "../protocol/source.ts";
import { withNodeText } from "../protocol/source-edit.ts";

const PROMPTS = { prompt: "Prompt", system: "System prompt" };
const UNPROMPTED = ["script", "score", "tool", "protocol"];

type Props = {
  node: string;
  protocol: unknown;
  source: string;
  isReadable: boolean;
  legal: Legal | undefined;
  onChange(source: string): void;
};

export function SettingsPane({ node, protocol, source, isReadable, legal, onChange }: Props): ReactNode {
  const typing = useRef<{ key: string; base: string; result: string }>(undefined);
  const [refused, setRefused] = useState<string>();

  // Each key press edits the source as it was before typing began, so a half-typed value leaves no quotes behind.
  function change(key: string, text: string): void {
    const last = typing.current;
    const base = last?.key === key && last.result === source ? last.base : source;
    const result = withNodeText(base, node, key, text);
    if (result === undefined) {
      setRefused(source);
      return;
    }
    typing.current = { key, base, result };
    onChange(result);
  }

  if (!isReadable) return <p className="muted">The settings can be changed here once the YAML can be read.</p>;
  if (refused === source) {
    return (
      <p role="alert" className="notice warn">
        The way this node is written can't be changed from here. Edit it in the YAML.
      </p>
    );
  }
  const type = nodeText(protocol, node, "type");
  if (type && UNPROMPTED.includes(type)) {
    const code = nodeText(protocol, node, "code");
    return (
      <>
        <p className="muted">A {type} node has no prompts of its own. Change it in the YAML.</p>
        {code && <Text code>{code}</Text>}
      </>
    );
  }
  return (
    <>
      {Object.entries(PROMPTS).map(([key, label]) => (
        <PromptEditor
          key={key}
          label={label}
          value={nodeText(protocol, node, key) ?? ""}
          legal={legal}
          onChange={(text) => change(key, text)}
        />
      ))}
      <small className="muted">
        {legal?.length === 0 ? (
          "This node has nothing that it could refer to."
        ) : (
          <>
            Type <code>{"{{"}</code> to refer to an input or an earlier node. The YAML holds its id.
          </>
        )}
      </small>
    </>
  );
}
