import { type ReactNode, useState } from "react";
import { clip } from "../../../base/phrases.ts";

/** A reply may be 2 MB, and laying that out would freeze the page. */
const FIRST_CHARACTERS = 5000;

/** What a person or a model wrote, exactly as it is, and only ever as text. */
export function Text({ children, code = false }: { children: string; code?: boolean }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const isCut = !isWhole && children.length > FIRST_CHARACTERS;
  return (
    <>
      <div className={code ? "text code" : "text"}>{isCut ? clip(children, FIRST_CHARACTERS) : children}</div>
      {isCut && (
        <button type="button" className="more" onClick={() => setWhole(true)}>
          Show all {children.length.toLocaleString()} characters
        </button>
      )}
    </>
  );
}

/** A caption over a program's or a model's text, if there is any. */
export function Quoted({ title, text }: { title: string; text: string | null }): ReactNode {
  return (
    text && (
      <>
        <span className="run-caption">{title}</span>
        <Text code>{text}</Text>
      </>
    )
  );
}
