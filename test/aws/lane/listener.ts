import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";

/** An HTTP server on a free loopback port. */
export async function listen() {
  // A connection is never closed for being idle, so no client sends a request down one that is closing.
  const server = createServer({ keepAliveTimeout: 0 });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    serve: (listener: RequestListener) => void server.on("request", listener),
    async close() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
}
