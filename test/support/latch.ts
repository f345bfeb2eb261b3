/** A promise that a test opens, to put concurrent things in an order. */
export function latch() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}
