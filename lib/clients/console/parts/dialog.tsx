import { type MouseEvent, type ReactNode, type RefObject, useEffect, useId, useRef } from "react";
import { Failure } from "./states.tsx";

type Props = {
  title: string;
  action: string;
  state: { isPending: boolean; error: Error | null };
  onSubmit(form: FormData): void;
  onClose(): void;
  children: ReactNode;
};

/** The ref of a modal dialog that is open for as long as it is rendered, and then gives the focus back. */
export function useModal(): RefObject<HTMLDialogElement | null> {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return dialog;
}

/** A double click submits once, even if the first request is over before the second click. */
function ignoreRepeatClick(event: MouseEvent): void {
  if (event.detail > 1) event.preventDefault();
}

export function FormDialog({ title, action, state, onSubmit, onClose, children }: Props): ReactNode {
  const dialog = useModal();
  const heading = useId();
  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          if (!state.isPending) onSubmit(new FormData(event.currentTarget));
        }}
      >
        <h2 id={heading}>{title}</h2>
        {children}
        {state.error && <Failure error={state.error} />}
        <div className="row">
          <button type="submit" className="primary" aria-disabled={state.isPending} onClick={ignoreRepeatClick}>
            {action}
          </button>
          <button type="button" onClick={() => dialog.current?.close()}>
            Close
          </button>
        </div>
      </form>
    </dialog>
  );
}
