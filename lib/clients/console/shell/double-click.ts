/** The first click of a double click may put another control under the pointer. The second must not press it. */
export function ignoreStrayClicks(): void {
  let first: { control: Element | null; label: string | undefined } | undefined;
  function check(event: MouseEvent): void {
    const control = event.target instanceof Element ? event.target.closest("button, a") : null;
    const label = control?.textContent;
    if (event.detail <= 1) first = { control, label };
    else if (control && (control !== first?.control || label !== first.label)) {
      event.preventDefault();
      event.stopPropagation();
    }
  }
  addEventListener("click", check, { capture: true });
}
