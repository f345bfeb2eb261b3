import { type ComponentProps, type MouseEvent, type ReactNode, useId } from "react";
import { type Scope, useLack } from "../me.ts";

type Props = Pick<ComponentProps<"button">, "type" | "className" | "children"> & {
  needs?: Scope[];
  /** Why it can't be used now, if it can't. */
  unless?: string | false;
  isBusy?: boolean;
  onClick?(): void;
};

/**
 * A button that leads to a write. When it is disabled it keeps its place and the focus, and says why. A double click
 * acts once, even if the first request is over before the second click.
 */
export function Action({ needs = [], unless, isBusy = false, onClick, type = "button", ...button }: Props): ReactNode {
  const id = useId();
  const reason = useLack(...needs) ?? (unless || undefined);
  const isDisabled = reason !== undefined || isBusy;

  function click(event: MouseEvent): void {
    if (isDisabled || event.detail > 1) event.preventDefault();
    else onClick?.();
  }

  return (
    <>
      <button {...button} type={type} aria-disabled={isDisabled} aria-describedby={reason && id} onClick={click} />
      {reason && (
        <span id={id} role="tooltip" className="reason">
          {reason}
        </span>
      )}
    </>
  );
}
