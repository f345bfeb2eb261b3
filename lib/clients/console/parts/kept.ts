import { useSyncExternalStore } from "react";
import { isObject } from "../../../base/json.ts";

// What a person has typed, until it is saved, sent or discarded. localStorage carries it past a closed tab.
// sessionStorage is read over it, so that each of two tabs gets its own text back after a reload.

/** A form's fields, as text. */
export type Values = Partial<Record<string, string>>;

const PREFIX = "consort-kept ";
const STORES = [localStorage, sessionStorage];
const NOTHING: Values = {};

const listeners = new Set<() => void>();
/** Forms that the browser had no room for. */
const inMemoryOnly = new Set<string>();
let forms: ReadonlyMap<string, Values> = new Map(STORES.flatMap(formsIn));

function formsIn(store: Storage): [string, Values][] {
  return Object.keys(store).flatMap((item): [string, Values][] => {
    const values: unknown = item.startsWith(PREFIX) && JSON.parse(store.getItem(item) ?? "null");
    if (!isObject(values)) return [];
    return [
      [
        item.slice(PREFIX.length),
        Object.fromEntries(Object.entries(values).map(([name, text]) => [name, String(text)])),
      ],
    ];
  });
}

function store(id: string, values: Values | undefined): void {
  const [item, before] = [PREFIX + id, JSON.stringify(forms.get(id))];
  inMemoryOnly.delete(id);
  for (const each of STORES) {
    // What differs from this tab's text is another tab's.
    if (each.getItem(item) === before) each.removeItem(item);
    try {
      if (values) each.setItem(item, JSON.stringify(values));
    } catch {
      inMemoryOnly.add(id);
    }
  }
}

/** Changes some of a form's fields. An undefined field is removed, and with the last one the form. */
export function keep(id: string, changes: Values): void {
  const fields = Object.entries({ ...forms.get(id), ...changes }).filter(([, text]) => text !== undefined);
  replace(id, fields.length > 0 ? Object.fromEntries(fields) : undefined);
}

export function forget(id: string): void {
  replace(id, undefined);
}

function replace(id: string, values: Values | undefined): void {
  store(id, values);
  const next = new Map(forms);
  if (values) next.set(id, values);
  else next.delete(id);
  forms = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** `page` is a path at which the form can be found. */
export function formId(page: string, form: string): string {
  return `${form} ${page}`;
}

export function pageOf(id: string): string {
  return id.slice(id.indexOf(" ") + 1);
}

export function keptNow(id: string): Values {
  return forms.get(id) ?? NOTHING;
}

export function useKept(id: string): Values {
  return useSyncExternalStore(subscribe, () => keptNow(id));
}

export function useKeptForms(): ReadonlyMap<string, Values> {
  return useSyncExternalStore(subscribe, () => forms);
}

addEventListener("beforeunload", (event) => {
  if (inMemoryOnly.size > 0) event.preventDefault();
});
