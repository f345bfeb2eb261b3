import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { AT_TERMINAL } from "../clients/cli/project.ts";
import { box, shows, useBrowser } from "../clients/console/browser.ts";
import { startCli } from "../support/cli.ts";
import { screenAfter } from "../support/screen.ts";
import { startLlamaServer } from "./lane/llama-server.ts";
import { on, useRealModel } from "./lane/world.ts";

// The relay keeps back the end of the model's reply, so whatever shows before its release came as a stream.

const { api, relay, consort } = useRealModel(startLlamaServer, { chat: { type: "openai-compatible" } });
const open = useBrowser(consort);

const HELPER = {
  ...on("chat", { maxTokens: 24 }),
  inputs: { message: "string" },
  nodes: { assistant: { prompt: "{{input.message}}", history: true } },
};
const MESSAGE = "Tell me about rivers.";

const withoutSpaces = (text: string) => text.replace(/\s/g, "");

/** Lets the reply end, and returns the answer, which must begin with the draft that was shown. */
async function answerAfter(draft: string, release: () => void, thread: string): Promise<string> {
  const [id] = (await api.get(`/v1/threads/${thread}`)).queue;
  expect(await api.get(`/v1/runs/${id}`)).toMatchObject({ status: "running", output: null, usage: { modelCalls: 0 } });
  release();
  const { status, scripted, output } = await api.wait(id);
  expect({ status, scripted }).toEqual({ status: "completed", scripted: false });
  expect(withoutSpaces(output).slice(0, withoutSpaces(draft).length)).toBe(withoutSpaces(draft));
  return output;
}

test("consort chat shows the model's text before its reply has ended", async ({ annotate }) => {
  const cwd = await mkdtemp(join(tmpdir(), "consort-chat-"));
  onTestFinished(() => rm(cwd, { recursive: true }));
  await writeFile(join(cwd, "helper.yaml"), JSON.stringify({ name: "helper", ...HELPER }));
  const release = relay().holdEndings();
  const { url, apiKey } = consort();
  const env = { CONSORT_URL: url, CONSORT_API_KEY: apiKey, ...AT_TERMINAL };
  const chat = startCli(["chat", "helper.yaml", "--thread", "terminal"], { cwd, env, input: `${MESSAGE}\n` });
  onTestFinished(() => void chat.child.kill("SIGKILL"));

  const draft = () => (screenAfter(chat.output.stderr).match(/(?<=^│ ).*/gm) ?? []).join("\n");
  await expect.poll(draft).toMatch(/\S/);
  const shown = draft();
  const answer = await answerAfter(shown, release, "terminal");
  const { code, stdout } = await chat.done;
  expect([code, stdout.trim(), draft()]).toEqual([0, answer.trim(), ""]);
  await annotate(JSON.stringify({ shown, answer }));
});

test("the console shows the model's text before its reply has ended", async ({ annotate }) => {
  const page = await open(`/threads/browser?protocol=${await api.publish(HELPER)}`);
  const release = relay().holdEndings();
  await box(page, "Message").fill(MESSAGE);
  await page.keyboard.press("Enter");

  const draft = page.locator(".draft .text");
  await expect.poll(() => draft.innerText()).toMatch(/\S/);
  const shown = await draft.innerText();
  const answer = await answerAfter(shown, release, "browser");
  await draft.waitFor({ state: "detached" });
  await shows(page.getByRole("list", { name: "Messages" }), answer.trim());
  await annotate(JSON.stringify({ shown, answer }));
});
