import { AsyncLocalStorage } from "node:async_hooks";
import type { BackendOptions } from "../../lib/hosts/local/backend.ts";
import type { Items } from "../../lib/platform/items.ts";
import { tableOf } from "../../lib/platform/table.ts";

const PAGE_BYTES = 1024 * 1024;

/**
 * Backend options that count what requests cost, as DynamoDB would bill the calls: each 1 MB page of a query, each 100
 * keys read and each 25 deleted. `answers` counts the stored answers read. Work in the background is left out.
 */
export function tableMeter() {
  const background = new AsyncLocalStorage();
  const total = { calls: 0, answers: 0 };
  const add = (what: keyof typeof total, amount = 1) => {
    if (!background.getStore()) total[what] += amount;
  };
  const seen = (item) => add("answers", item?.observation === undefined ? 0 : 1);

  function metered(items: Items): Items {
    const single = (method: string) => [method, (...input) => items[method](...input).finally(() => add("calls"))];
    return {
      ...Object.fromEntries(["get", "put", "update", "delete"].map(single)),
      async getMany(keys) {
        add("calls", Math.ceil(keys.length / 100));
        const found = await items.getMany(keys);
        found.forEach(seen);
        return found;
      },
      deleteMany: (keys) => items.deleteMany(keys).finally(() => add("calls", Math.ceil(keys.length / 25))),
      async *query({ attributes, ...range }) {
        let bytes = PAGE_BYTES;
        const turnPage = () => {
          add("calls");
          bytes = 0;
        };
        turnPage();
        // A page is measured before any projection.
        for await (const item of items.query(range)) {
          if (bytes >= PAGE_BYTES) turnPage();
          bytes += JSON.stringify(item).length;
          const kept = attributes ? Object.fromEntries(attributes.map((name) => [name, item[name]])) : item;
          seen(kept);
          yield kept;
        }
      },
    };
  }

  const options: Partial<BackendOptions> = {
    instrument: (platform, items) => ({
      ...platform,
      table: tableOf(metered(items)),
      queue: { send: (message) => background.run(true, () => platform.queue.send(message)) },
    }),
    intercept: (invoke) => (task, payload) => background.run(true, invoke, task, payload),
  };

  async function measure<T>(work: () => Promise<T>) {
    Object.assign(total, { calls: 0, answers: 0 });
    return { reply: await work(), ...total };
  }
  return { options, measure };
}
