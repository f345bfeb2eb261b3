import { afterAll, beforeAll, expect, test } from "vitest";
import { latch } from "../../support/latch.ts";
import { CRITIC, chain, verdict } from "../../support/protocols.ts";
import { screenAfter } from "../../support/screen.ts";
import { AT_TERMINAL, createProject, heldReply, type Project, runIdIn, script } from "./project.ts";

let project: Project;
beforeAll(async () => {
  project = await createProject();
  await project.serve();
});
afterAll(() => project.close());

const write = (protocol: object) =>
  project.write("p.yaml", JSON.stringify({ name: "p", model: "openai/m", ...protocol }));

function watching(args: string[], input = "") {
  const command = project.start(args, { input, env: AT_TERMINAL });
  return { ...command, screen: () => screenAfter(command.output.stderr) };
}

const eventsIn = (stdout: string) => stdout.match(/.+/g).map((line) => JSON.parse(line));

test("a chat shows the answer's draft, takes a rejected one off the screen, and prints only the answer", async () => {
  const [review, second] = [latch(), heldReply("Right.")];
  const drafts = ["Wrong.", second.reply];
  const verdicts = [review.opened.then(() => verdict(false, "No.")), verdict(true)];
  project.provider.respond = ({ system }) =>
    system === "notes" ? "Aside." : (system === "critic" ? verdicts : drafts).shift();
  await write({ inputs: { message: "string" }, ...chain(["notes", "writer"], { writer: { critic: CRITIC } }) });

  const { screen, done } = watching(["chat", "p.yaml"], "Hello\n");
  await expect.poll(screen).toContain("draft of writer\n│ Wrong.\nWorking");
  review.open();
  await expect.poll(screen).not.toContain("Wrong.");
  second.release();
  expect(await done).toMatchObject({ code: 0, stdout: "Right.\n", stderr: expect.not.stringContaining("Aside.") });
  expect(screen()).not.toMatch(/draft|Right/);
});

test("parallel turns each have their own lines, control characters stay text, and Ctrl-C leaves no draft", async () => {
  // The provider sends a text in thirds, which here cuts the code in two.
  project.provider.respond = ({ prompt }) => ({ text: `${prompt.slice(0, 2)}\u001b[2J\nok`, failMidStream: "hang" });
  const worker = { each: "input.items", prompt: "{{item}}" };
  await write({ inputs: { items: "array" }, nodes: { worker } });

  const { screen, child, done } = watching(["run", "p.yaml", "--input", 'items=["aa","bb"]']);
  await expect.poll(screen).toContain("draft of worker, item 0\n│ aa\\u001b[2J\n│ ok\n");
  await expect.poll(screen).toContain("draft of worker, item 1\n│ bb\\u001b[2J\n│ ok\n");
  child.kill("SIGINT");
  expect(await done).toMatchObject({ code: 130, stdout: "", stderr: expect.not.stringContaining("\u001b[2J") });
  expect(screen()).not.toContain("│");
});

test("the scripted model's draft is labelled", async () => {
  await script(project, [{ reply: "Canned." }]);
  project.provider.respond = () => ({ hang: true });
  await write(chain(["writer"], { writer: { model: "dry/any", critic: { ...CRITIC, model: "openai/m" } } }));
  const { screen, child, done } = watching(["run", "p.yaml"]);
  await expect.poll(screen).toContain("Scripted draft of writer\n│ Canned.");
  child.kill("SIGINT");
  await done;
});

test("a piped run stores no text, and its events are printed so far, after an id, or to its end", async () => {
  const held = heldReply("ok");
  project.provider.respond = ({ prompt }) => (prompt.startsWith("Finish") ? held.reply : "ok");
  const run = project.start(["run", "chain.yaml"]);
  await expect.poll(() => run.output.stderr).toContain("second: running");
  const id = runIdIn(run.output.stderr);

  const early = eventsIn((await project.consort("events", id)).stdout);
  expect(early).toContainEqual(expect.objectContaining({ type: "node.finished", node: "first" }));
  const following = project.start(["events", id, "--follow", "--after", early[0].id]);
  await expect.poll(() => following.output.stdout).toContain("node.finished");
  held.release();
  const later = eventsIn((await following.done).stdout);
  expect(later.at(-1)).toMatchObject({ type: "run.status", status: "completed" });
  expect(later.filter(({ type }) => type.startsWith("text."))).toEqual([]);
  expect(await project.json("events", id)).toEqual({ items: [early[0], ...later], nextCursor: null });

  const refused = await project.consort("events", id, "--after", "soon");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("--after: is not the id of an event") });
});
