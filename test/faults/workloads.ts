// Work in which something large stays the same while something small changes. Each returns the bytes that it stored.
import { createHash } from "node:crypto";
import { calling, finish, stories, storyOf, write } from "../support/backlogs.ts";
import { asking, CRITIC, chain, numbered, peers, verdict } from "../support/protocols.ts";
import { openBacklogTrial, PATH } from "./backlog-trial.ts";
import type { Scenario } from "./scenarios.ts";
import { storageMeter } from "./traffic.ts";
import { openTrial, undisturbed } from "./trial.ts";

/** Text that repeats no other. */
export function prose(seed: string, length: number): string {
  return createHash("shake256", { outputLength: length }).update(seed).digest("base64").slice(0, length);
}

export async function storedBy(scenario: Scenario): Promise<number> {
  const { stored, options } = storageMeter();
  await undisturbed(scenario, options);
  return stored();
}

/** The lead asks two peers by turns, four questions to a reply, and each answers with 1,500 characters. */
export function questions(count: number): Scenario {
  const protocol = { ...peers(["a", "b", "c"], { a: { maxIterations: 100 } }), limits: { peerCalls: count } };
  const respond = ({ system, prompt, messages }) => {
    if (system !== "a") return prose(prompt, 1500);
    const asked = 4 * messages.filter(({ role }) => role === "assistant").length;
    const next = [0, 1, 2, 3].map((n) => [n % 2 ? "c" : "b", `Question ${asked + n}?`]);
    return asked < count ? asking(...next) : "Done.";
  };
  return { protocol, respond, width: 1 };
}

/** A critic sends back a short answer to a task that quotes 100 KB from the node before. */
export function revisions(count: number): Scenario {
  const protocol = chain(["a", "b"], { b: { critic: { ...CRITIC, maxRevisions: count, onExhausted: "accept" } } });
  const replies = { a: prose("task", 100_000), b: "An answer.", critic: verdict(false, "Again.") };
  return { protocol, respond: ({ system }) => replies[system], width: 1 };
}

/** Messages and answers of 2,000 characters on one thread, each sent with all before it. The setup is not counted. */
export async function storedByMessages(count: number): Promise<number> {
  const { stored, options } = storageMeter();
  const trial = await openTrial({ respond: ({ messages }) => prose(`answer ${messages.length}`, 2000) });
  const { api, fake } = trial;
  try {
    await trial.boot(options);
    await api.ok("PUT", "/v1/connections/fake", fake.connection());
    const protocol = await api.publish({
      inputs: { text: "string" },
      ...chain(["a"], { a: { prompt: "{{input.text}}", history: true } }),
    });
    const before = stored();
    for (const [index, name] of numbered(count).entries()) {
      const { id } = await api.ok("POST", "/v1/runs", { protocol, thread: "t", input: { text: prose(name, 2000) } });
      const run = await api.wait(id);
      if (run.status !== "completed" || run.thread.history !== index) {
        throw new Error(`The run ended ${JSON.stringify(run)}`);
      }
    }
    return stored() - before;
  } finally {
    await trial.close();
  }
}

/** Every story writes one file and leaves one finding. The files, done stories and findings before them are not counted. */
export async function storedByStories(count: number, { files, done = 0, findings = 0 }): Promise<number> {
  const { stored, options } = storageMeter();
  const trial = await openBacklogTrial((call) => {
    const key = storyOf(call);
    const deferred = numbered(key === "first" ? findings : 1).map((name) => prose(`${key} ${name}`, 300));
    return calling(write(`${key}.md`, `About ${key}`), finish("done", { deferred }));
  }, options);
  const build = async (name: string, list: object[]) => {
    await trial.put({ stories: list });
    const before = stored();
    const run = await trial.run("runs", name);
    if (run.status !== "completed") throw new Error(`The run ended ${JSON.stringify(run)}`);
    return stored() - before;
  };
  try {
    await trial.put({ stories: stories(...numbered(done, "old-")).map((story) => ({ ...story, status: "done" })) });
    if (findings > 0) await build("first", stories("first"));
    const paths = numbered(files, "src/module/file-");
    while (paths.length > 0) {
      const batch = paths.splice(0, 500).map((path) => [path, "The same text."]);
      await trial.api.ok("POST", `${PATH}/commits`, { files: Object.fromEntries(batch) });
    }
    return await build("counted", stories(...numbered(count)));
  } finally {
    await trial.close();
  }
}
