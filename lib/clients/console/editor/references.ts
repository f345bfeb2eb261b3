import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type EditorState, type Extension, type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { parseTemplate, type Reference, tokenOf } from "../../../protocol/references.ts";
import type { Schemas } from "../api.ts";

export type Legal = Schemas["Preview"]["references"];

export const setLegal = StateEffect.define<Legal | undefined>();

/** Undefined until the server has said what is in scope. */
const legalField = StateField.define<Legal | undefined>({
  create: () => undefined,
  update: (legal, { effects }) => effects.reduce((last, effect) => (effect.is(setLegal) ? effect.value : last), legal),
});

class Chip extends WidgetType {
  constructor(
    readonly label: string,
    readonly source: string,
  ) {
    super();
  }

  override eq(other: Chip): boolean {
    return other.label === this.label && other.source === this.source;
  }

  override ignoreEvent(): boolean {
    return false;
  }

  toDOM(): HTMLElement {
    const chip = document.createElement("span");
    return Object.assign(chip, { className: "reference", textContent: this.label, title: this.source });
  }
}

/** The server lists whole fields and inputs; a reference may reach inside one, and may have a filter. */
function labelOf(reference: Reference, legal: Legal): string | undefined {
  const [whole, inner] =
    "path" in reference
      ? [{ ...reference, path: reference.path.slice(0, 1) }, reference.path.slice(1)]
      : [reference, []];
  const label = legal.find(({ token }) => token === tokenOf(whole))?.label;
  return label && [label, ...inner].join(".") + (reference.filter ? ` (${reference.filter})` : "");
}

const ILLEGAL = Decoration.mark({ class: "illegal-reference", attributes: { title: "This node can't refer to that" } });

function decorate(state: EditorState): { chips: DecorationSet; illegal: DecorationSet } {
  const legal = state.field(legalField);
  const chips: Range<Decoration>[] = [];
  const illegal: Range<Decoration>[] = [];
  let to = 0;
  for (const part of parseTemplate(state.doc.toString())) {
    const from = to;
    to += part.source.length;
    if (!legal || part.kind === "text") continue;
    const label = part.kind === "reference" && labelOf(part.reference, legal);
    if (label) chips.push(Decoration.replace({ widget: new Chip(label, part.source) }).range(from, to));
    else illegal.push(ILLEGAL.range(from, to));
  }
  return { chips: Decoration.set(chips), illegal: Decoration.set(illegal) };
}

const decorations = StateField.define({
  create: decorate,
  update: (last, { docChanged, effects, state }) =>
    docChanged || effects.some((effect) => effect.is(setLegal)) ? decorate(state) : last,
  provide: (field) => [
    EditorView.decorations.from(field, ({ chips }) => chips),
    EditorView.decorations.from(field, ({ illegal }) => illegal),
    EditorView.atomicRanges.of((view) => view.state.field(field).chips),
  ],
});

/** What follows `{{` narrows the list, by label or by id. */
function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const all = (state.field(legalField) ?? []).map(({ label, token }) => ({ label, detail: token, apply: token }));
  const opened = context.matchBefore(/\{\{[^{}]*/);
  const typed = opened?.text.slice(2).trim().toLowerCase() ?? "";
  const options = all.filter(({ label, apply }) => `${label}\n${apply}`.toLowerCase().includes(typed));
  if (!opened || options.length === 0) return explicit ? { from: pos, options: all, filter: false } : null;
  const rest = /^[\w.:-]*\}\}/.exec(state.sliceDoc(pos, state.doc.lineAt(pos).to))?.[0] ?? "";
  return { from: opened.from, to: pos + rest.length, options, filter: false };
}

/** Shows references by their labels and completes those in scope, while the text itself holds ids. */
export const references: Extension = [
  legalField,
  decorations,
  autocompletion({ override: [complete], icons: false, interactionDelay: 0, maxRenderedOptions: 300 }),
];
