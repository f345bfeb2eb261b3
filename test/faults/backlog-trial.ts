import { onTestFinished } from "vitest";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import type { Event } from "../../lib/store/events.ts";
import { INDEXES } from "../../lib/store/layout.ts";
import type { Respond } from "../support/fake-provider/index.ts";
import { latch } from "../support/latch.ts";
import { PRICES } from "../support/world.ts";
import { openTrial } from "./trial.ts";
import { type Around, aroundEveryCall, type Operation } from "./writes.ts";

export const PATH = "/v1/backlogs/trial";

/** A trial with the backlog `trial`. It hears the bus, and its `around` can be changed while it runs. */
export async function openBacklogTrial(respond: Respond, options: Partial<BackendOptions> = {}) {
  const base = await openTrial({ protocol: {}, respond, width: 1 });
  const { api, fake } = base;
  const events = new Map<string, Event>();
  const bus = { publish: async (sent: Event[]) => sent.forEach((event) => void events.set(event.id, event)) };

  const trial = {
    ...base,
    around: ((_, perform) => perform()) as Around,
    boot({ instrument = aroundEveryCall((...call) => trial.around(...call)), ...more }: Partial<BackendOptions> = {}) {
      return base.boot({ ...more, instrument: (platform, items) => instrument({ ...platform, bus }, items) });
    },
    put(backlog: object) {
      const agents = { dev: { system: "dev" }, triage: { system: "triage" } };
      return api.ok("PUT", PATH, { model: "fake/model", ...agents, ...backlog });
    },
    async start(what = "runs", key = what): Promise<string> {
      return (await api.ok("POST", `${PATH}/${what}`, {}, { headers: { "idempotency-key": key } })).id;
    },
    run: async (what?: string, key?: string) => api.wait(await trial.start(what, key)),
    async confirm() {
      const [park] = await api.list("/v1/parks");
      return api.ok("POST", `/v1/parks/${park.id}/confirm`, { actions: park.actions.map((_, index) => index) });
    },

    /** Holds up the first call that matches, before it is made, until `release`. */
    stall(matches: (operation: Operation) => boolean) {
      const [reached, released, landed] = [latch(), latch(), latch()];
      const others = trial.around;
      let isSpent = false;
      trial.around = async (operation, perform) => {
        if (isSpent || !matches(operation)) return others(operation, perform);
        isSpent = true;
        reached.open();
        await released.opened;
        return perform().finally(landed.open);
      };
      return { reached: reached.opened, release: released.open, landed: landed.opened };
    },

    /** Whether anything is under way, or left for housekeeping. */
    async isBusy(): Promise<boolean> {
      const { backend } = base.deployment();
      if (await backend.isBusy()) return true;
      const first = (partition) => backend.platform.table.first({ ordering: INDEXES.unsettled, partition });
      return (await Promise.all(["run", "park", "backlog"].map(first))).some(Boolean);
    },

    /** Each distinct event, in short. */
    heard: () => [...events.values()].map(({ type, data }) => `${type} ${data.status}`).sort(),

    /** All that a user can tell of the deployment, less times and ids. */
    async standing() {
      const { body: backlog, status } = await api.send("GET", PATH);
      const listed = (path: string) => (status === 200 ? api.list(`${PATH}/${path}`) : []);
      const journals = {};
      for (const key of Object.keys(backlog.board ?? {})) {
        journals[key] = (await listed(`stories/${key}/journal`)).map(({ type }) => type);
      }
      return {
        board: backlog.board,
        journals,
        commits: (await listed("commits")).map(({ message }) => message.replace(/^bundle-\w+/, "bundle")),
        files: (await listed("files")).map(({ path }) => path),
        ledger: (await listed("ledger")).map(({ id, status, triage, decision }) =>
          [id, status, triage?.verdict, decision?.answer].filter(Boolean).join(" "),
        ),
        parks: (await api.list("/v1/parks")).map(({ state, actions }) => [state, ...actions.map(({ text }) => text)]),
        runs: (await api.list("/v1/runs")).map(({ status, stories = [], usage }) => ({
          status,
          stories: stories.map(({ outcome }) => outcome),
          modelCalls: usage.modelCalls,
        })),
        events: trial.heard(),
      };
    },
  };
  await trial.boot(options);
  await api.ok("PUT", "/v1/connections/fake", { ...fake.connection(), prices: PRICES });
  return trial;
}

export type BacklogTrial = Awaited<ReturnType<typeof openBacklogTrial>>;

/** One that is closed when the test ends. */
export async function backlogTrialOf(respond: Respond, options?: Partial<BackendOptions>) {
  const trial = await openBacklogTrial(respond, options);
  onTestFinished(trial.close);
  return trial;
}
