import { EXIT } from "./failure.ts";

/** npm passes on the Ctrl-C that the terminal has already sent, so one key press can arrive twice. */
const ECHO_MS = 1000;

/** While `work` runs, these signals abort `stop`. A second signal exits at once. */
export async function withSignals<T>(names: NodeJS.Signals[], work: (stop: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  let firstAt: number | undefined;
  const onSignal = (): void => {
    firstAt ??= Date.now();
    if (Date.now() - firstAt > ECHO_MS) process.exit(EXIT.interrupted);
    controller.abort();
  };
  for (const name of names) process.on(name, onSignal);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of names) process.off(name, onSignal);
  }
}
