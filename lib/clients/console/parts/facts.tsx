import type { ReactNode } from "react";
import type { Schemas } from "../api.ts";
import { cost, counted, tokens } from "./quantities.tsx";
import { Text } from "./text.tsx";

export function usageFacts(usage: Schemas["Usage"]): Record<string, ReactNode> {
  return { Cost: cost(usage.costUsd), Calls: counted(usage.modelCalls, "model call"), Tokens: tokens(usage) };
}

/** Short values side by side, by name. Empty ones are left out. */
export function Facts({ of }: { of: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="run-facts">
      {Object.entries(of).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function Fields({ of }: { of: Record<string, unknown> }): ReactNode {
  return (
    <dl className="run-fields">
      {Object.entries(of).map(([name, value]) => (
        <div key={name}>
          <dt>
            <code>{name}</code>
          </dt>
          <dd>
            <Text>{typeof value === "string" ? value : JSON.stringify(value)}</Text>
          </dd>
        </div>
      ))}
    </dl>
  );
}

export function Titled({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="stack tight">
      <h3 className="run-caption">{title}</h3>
      {children}
    </div>
  );
}

export function Listed({ title, items }: { title: string; items: string[] }): ReactNode {
  return (
    items.length > 0 && (
      <Titled title={title}>
        <ul className="points">
          {[...new Set(items)].map((item) => (
            <li key={item}>
              <Text>{item}</Text>
            </li>
          ))}
        </ul>
      </Titled>
    )
  );
}
