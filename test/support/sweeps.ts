import type { Api } from "./api.ts";
import { chain } from "./protocols.ts";

/** Experiments and sweeps, as a user's script would drive them. */
export function sweepsOf(api: Api) {
  async function wait(id: string) {
    for (;;) {
      const sweep = await api.get(`/v1/sweeps/${id}?wait=5`);
      if (sweep.status !== "pending" && sweep.status !== "running") return sweep;
    }
  }
  const start = (name: string, options: object = {}) => api.ok("POST", `/v1/experiments/${name}/sweeps`, options);
  const put = (name: string, design: object) => api.ok("PUT", `/v1/experiments/${name}`, { protocol: name, ...design });

  return {
    wait,
    start,
    put,
    /** Publishes the protocol, and puts an experiment of the same name on it. */
    async define(protocol: object, design: object = {}): Promise<string> {
      const name = await api.publish(protocol);
      await put(name, design);
      return name;
    },
    sweep: async (name: string, options?: object) => wait((await start(name, options)).id),
    design: (name: string) => api.get(`/v1/experiments/${name}`),
    results: (name: string, query = "") => api.list(`/v1/experiments/${name}/results?${query}`),
  };
}

export const TONE = { tone: { levels: ["calm", "loud"], bind: ["nodes.a.prompt"] } };

/** A provider's failure that uses up a call's tries at once. */
export const OUTAGE = { error: { status: 503, retryAfter: 0 } };

export const FIVE = chain(["a", "b", "c", "d", "e"]);

export const LAST_PROMPTS = { last: { levels: ["p", "q", "r", "s"], bind: ["nodes.e.prompt"] } };
