import { type ReactNode, useEffect, useRef } from "react";
import { Quoted } from "./text.tsx";

type Props = { reason: string; text: string | undefined; onDismiss(): void; children?: ReactNode };

/** What a person typed and can no longer send, with the reason. It stays until they dismiss it. */
export function Unsent({ reason, text, onDismiss, children }: Props): ReactNode {
  const notice = useRef<HTMLDivElement>(null);
  useEffect(() => {
    // It may be off screen, but it must not take the focus from someone who is typing.
    if (!document.activeElement?.matches(":read-write")) notice.current?.focus();
  }, []);
  return (
    <div ref={notice} role="alert" tabIndex={-1} className="notice warn stacked">
      <strong>{reason}</strong>
      {children}
      <Quoted title="What you typed" text={text ?? null} />
      <button type="button" className="more" onClick={onDismiss}>
        Dismiss
      </button>
    </div>
  );
}
