import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, onTestFinished, test } from "vitest";
import { createClient, runEvents } from "../../../lib/clients/client/index.ts";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

test.each([
  ["has begun", true],
  ["has not begun", false],
])("an abort closes a stream that %s, even after a garbage collection", async (_when, hasBegun) => {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const client = createClient({ url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, apiKey: "key" });
  const leaving = new AbortController();
  const events = runEvents(client, "run", { signal: leaving.signal });
  const first = events.next();
  const [, response] = await once(server, "request");
  if (hasBegun) {
    response.writeHead(200).write('data: {"id":"1"}\n\n');
    await first;
  }
  const waiting = hasBegun ? events.next() : first;
  await nextTurn();
  collectGarbage();
  leaving.abort(new Error("Left"));
  await Promise.all([expect(waiting).rejects.toThrow("Left"), once(response, "close")]);
});
