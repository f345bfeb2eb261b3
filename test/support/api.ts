export type Endpoint = { url: string; apiKey: string };
type Options = { key?: string | null; headers?: Record<string, string> };

let names = 0;

/** Consort's API as a user's script would call it: plain HTTP. A string body goes as it is. */
export function apiOf(endpoint: () => Endpoint) {
  async function send(method: string, path: string, body?: unknown, options: Options = {}) {
    const { key = endpoint().apiKey, headers } = options;
    const response = await fetch(endpoint().url + path, {
      method,
      headers: { ...(key && { authorization: `Bearer ${key}` }), "content-type": "application/json", ...headers },
      body: typeof body === "string" || body instanceof Uint8Array ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, text, body: isJson ? JSON.parse(text) : undefined };
  }

  /** The reply's document; a refusal throws. */
  async function ok(method: string, path: string, body?: unknown, options?: Options) {
    const reply = await send(method, path, body, options);
    if (reply.status >= 300) throw new Error(`${method} ${path} answered ${reply.status}: ${reply.text}`);
    return reply.body;
  }

  /** Publishes under a new name unless the protocol has one, on the fake provider unless it says otherwise. */
  async function publish(protocol: object): Promise<string> {
    const document = { name: `protocol-${++names}`, model: "fake/model", ...protocol };
    await ok("POST", `/v1/protocols/${document.name}/revisions`, { protocol: document });
    return document.name;
  }

  async function start(protocol: object, input?: object): Promise<string> {
    return (await ok("POST", "/v1/runs", { protocol: await publish(protocol), input })).id;
  }

  async function wait(id: string) {
    for (;;) {
      // Short, so that a machine busy with forty cold starts still answers inside the function's timeout.
      const run = await ok("GET", `/v1/runs/${id}?wait=5`);
      if (run.status !== "pending" && run.status !== "running") return run;
    }
  }

  async function list(path: string) {
    const items = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await ok("GET", cursor ? `${path}${path.includes("?") ? "&" : "?"}cursor=${cursor}` : path);
      items.push(...page.items);
      cursor = page.nextCursor;
    }
    return items;
  }

  return {
    send,
    ok,
    publish,
    start,
    wait,
    list,
    get: (path: string) => ok("GET", path),
    run: async (protocol: object, input?: object) => wait(await start(protocol, input)),
    node: (id: string, node: string) => ok("GET", `/v1/runs/${id}/nodes/${node}`),
    steps: (id: string, node: string) => list(`/v1/runs/${id}/nodes/${node}/steps`),
    transcript: (id: string) => list(`/v1/runs/${id}/transcript`),
    cancel: (id: string) => ok("POST", `/v1/runs/${id}/cancel`),
    resume: async (id: string) => wait((await ok("POST", `/v1/runs/${id}/resume`)).id),
  };
}

export type Api = ReturnType<typeof apiOf>;

/** A transcript in short, such as `a>b` or `b>a:completed`. */
export function linesOf(messages: { from: string; to: string; state?: string }[]) {
  return messages.map(({ from, to, state }) => `${from}>${to}${state ? `:${state}` : ""}`);
}

export function statusesOf(run: { nodes: Record<string, { status: string }> }) {
  return Object.fromEntries(Object.entries(run.nodes).map(([id, node]) => [id, node.status]));
}
