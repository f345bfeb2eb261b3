import { expect, onTestFinished, test } from "vitest";
import { createProject } from "../clients/cli/project.ts";
import { readPage } from "./manual.ts";

test("the first team runs as written, and prints what the page shows", async () => {
  const project = await createProject();
  onTestFinished(project.close);
  const { blocks } = readPage("docs/getting-started.md");
  const codeIn = (wanted: string) => blocks.filter(({ language }) => language === wanted).map(({ code }) => code);
  for (const code of codeIn("yaml")) await project.write(/(?<=^# )\S+/.exec(code)[0], code);

  let printed = "";
  for (const line of codeIn("sh")[0].trim().split("\n")) {
    const [, ...words] = line.replace(/ +#.*/, "").match(/(?:"[^"]*"|\S)+/g);
    const result = await project.consort(...words.map((word) => word.replaceAll('"', "")));
    expect(result).toMatchObject({ code: 0 });
    printed = result.stdout;
  }
  expect(printed).toBe(codeIn("text")[0].trim());
});
