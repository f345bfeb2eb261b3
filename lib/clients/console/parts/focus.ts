function withAncestors(element: Element | null): Element[] {
  return element ? [element, ...withAncestors(element.parentElement)] : [];
}

/** Returns a function that focuses the element or, once it is gone, what is left around it. */
export function placeOf(element: Element | null): () => void {
  const line = withAncestors(element);
  return () => {
    const nearest = line.find((each) => each.isConnected);
    const target = nearest?.closest("header, main") ? nearest : document.querySelector("main");
    if (!(target instanceof HTMLElement)) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({ preventScroll: true });
  };
}

/** When the focused control is removed, the focus would fall to the body, and the keyboard start from the top. */
export function keepFocusOnPage(): void {
  let focused: { element: Element; refocus(): void } | undefined;
  addEventListener("focusin", ({ target }) => {
    if (target instanceof Element) focused = { element: target, refocus: placeOf(target) };
  });
  new MutationObserver(() => {
    if (!focused || document.activeElement !== document.body) return;
    const { element, refocus } = focused;
    focused = undefined;
    // If it is still there, the person moved the focus away.
    if (!element.isConnected) refocus();
  }).observe(document.body, { childList: true, subtree: true });
}
