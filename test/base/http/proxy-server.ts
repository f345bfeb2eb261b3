import { once } from "node:events";
import { createServer, request } from "node:http";
import { type AddressInfo, connect } from "node:net";
import { pipeline } from "node:stream";
import { onTestFinished } from "vitest";

/** A forward proxy on loopback. It knows only the made-up `hosts`, each mapped to the URL of a loopback server. */
export async function startProxy(hosts: Record<string, string>, login?: string) {
  const seen: string[] = [];
  const isAllowed = (given?: string) => login === undefined || given === `Basic ${btoa(login)}`;
  const portOf = (host: string) => hosts[host] && Number(new URL(hosts[host]).port);

  const server = createServer((incoming, response) => {
    const url = new URL(incoming.url);
    const { "proxy-authorization": given, ...headers } = incoming.headers;
    const port = portOf(url.hostname);
    seen.push(`${incoming.method} ${url.host}`);
    if (!isAllowed(given)) return void response.writeHead(407).end(`Refused ${given}`);
    if (!port) return void response.writeHead(502).end();
    const path = url.pathname + url.search;
    const outgoing = request({ host: "127.0.0.1", port, method: incoming.method, path, headers }, (reply) =>
      pipeline(reply, response.writeHead(reply.statusCode, reply.headers), () => {}),
    );
    pipeline(incoming, outgoing, () => {});
  });
  server.on("connect", (incoming, socket) => {
    const port = portOf(incoming.url.split(":")[0]);
    seen.push(`CONNECT ${incoming.url}`);
    if (!isAllowed(incoming.headers["proxy-authorization"])) return void socket.end("HTTP/1.1 407 No\r\n\r\n");
    if (!port) return void socket.end();
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(port, "127.0.0.1"), socket, () => {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}
