import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { type ReactNode, type Ref, useEffect, useImperativeHandle } from "react";
import type { Schemas } from "../api.ts";
import { useEditor } from "./editor.ts";

type SourceProblem = Schemas["Fault"];

const COLOURS = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--accent)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
  { tag: [tags.labelName, tags.typeName], color: "var(--warn)" },
]);
const EXTENSIONS = [lineNumbers(), lintGutter(), yaml(), syntaxHighlighting(COLOURS)];

/** From a problem's line and column to the end of that line. */
function rangeOf(text: Text, { line = 1, column = 1 }: SourceProblem): { from: number; to: number } {
  const { from, to } = text.line(Math.min(Math.max(line, 1), text.lines));
  return { from: Math.min(from + column - 1, to), to };
}

export type YamlHandle = { jumpTo(problem: SourceProblem): void; reveal(offset: number): void };

type Props = {
  ref: Ref<YamlHandle>;
  value: string;
  /** Findings for exactly this text. Until they arrive, the previous marks move with the edits. */
  findings: Schemas["Findings"] | undefined;
  onChange(value: string): void;
};

export function YamlEditor({ ref, value, findings, onChange }: Props): ReactNode {
  const { parent, view } = useEditor({ label: "Protocol YAML", value, extensions: EXTENSIONS, onChange });

  useEffect(() => {
    if (!view || !findings) return;
    const marks = (problems: SourceProblem[], severity: Diagnostic["severity"]): Diagnostic[] =>
      problems.map((problem) => ({ ...rangeOf(view.state.doc, problem), severity, message: problem.message }));
    const diagnostics = [...marks(findings.problems, "error"), ...marks(findings.warnings, "warning")];
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }, [view, findings]);

  useImperativeHandle(ref, () => ({
    jumpTo(problem: SourceProblem): void {
      if (!view) return;
      const anchor = rangeOf(view.state.doc, problem).from;
      view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
      view.focus();
    },
    // Scrolls the editor alone, and never the page.
    reveal(offset: number): void {
      view?.scrollDOM.scrollTo({ top: view.lineBlockAt(Math.min(offset, view.state.doc.length)).top });
    },
  }));

  return <div ref={parent} className="editor yaml-editor" />;
}
