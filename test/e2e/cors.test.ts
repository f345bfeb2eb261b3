import { describe, expect, test } from "vitest";
import { APP_ORIGIN } from "../aws/lane/account.ts";
import { apiOf } from "../support/api.ts";
import { startDeployment } from "../support/deployment.ts";
import { chain } from "../support/protocols.ts";
import { useWorld } from "../support/world.ts";

const { api, deployment } = useWorld(() => startDeployment({ allowedOrigins: [APP_ORIGIN] }));

const ASKED = "authorization,content-type,idempotency-key,last-event-id,mcp-param-region,a2a-version";
const corsOf = ({ headers }) => Object.fromEntries([...headers].filter(([name]) => /^access-control-/.test(name)));
const READABLE = { "access-control-allow-origin": APP_ORIGIN, "access-control-expose-headers": "*" };

// Local mode has one door for both.
describe.each(["url", "streamUrl"])("at %s", (name) => {
  const door = apiOf(() => ({ url: deployment()[name] ?? deployment().url, apiKey: deployment().apiKey }));
  const preflight = (origin: string, path: string) => {
    const headers = { origin, "access-control-request-method": "POST", "access-control-request-headers": ASKED };
    return door.send("OPTIONS", path, undefined, { key: null, headers });
  };

  test("an allowed origin's preflight needs no key", async () => {
    const reply = await preflight(APP_ORIGIN, "/mcp");
    expect(reply.status).toBe(204);
    expect(corsOf(reply)).toMatchObject({
      ...READABLE,
      "access-control-allow-methods": "GET, POST, PUT, DELETE",
      "access-control-allow-headers": ASKED,
    });
  });

  test("an allowed origin can read replies, refusals and streams, and still needs a key", async () => {
    const { id } = await api.run(chain(["a"]));
    const get = (path: string, key?: null, accept = "*/*") =>
      door.send("GET", path, undefined, { key, headers: { origin: APP_ORIGIN, accept } });
    const replies = [
      await get(`/v1/runs/${id}`),
      await get(`/v1/runs/${id}`, null),
      await get("/v1/nothing"),
      await get(`/v1/runs/${id}/events`, undefined, "text/event-stream"),
    ];

    expect(replies.map(({ status }) => status)).toEqual([200, 401, 404, 200]);
    expect(replies[3].text).toContain("event: run.status");
    for (const reply of replies) expect([corsOf(reply), reply.headers.get("vary")]).toEqual([READABLE, "origin"]);
  });

  test.each([`${APP_ORIGIN}.example.net`, `${APP_ORIGIN}:8443`, "http://app.example.com", "null"])(
    "%s is let read nothing, and is refused at /mcp even with a key",
    async (origin) => {
      const refused = [
        await preflight(origin, "/v1/runs"),
        await door.send("POST", "/mcp", {}, { headers: { origin } }),
      ];
      const other = await door.send("GET", "/v1/me", undefined, { headers: { origin } });

      for (const { status, body } of refused)
        expect([status, body.detail]).toEqual([403, expect.stringMatching(/Origin/)]);
      expect([...refused, other].map(corsOf)).toEqual([{}, {}, {}]);
    },
  );
});
