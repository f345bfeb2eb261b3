import type { Api } from "./api.ts";
import { calling, finish, putBacklog, stories, write } from "./backlogs.ts";

/** A backlog whose triage has put a question in the inbox. */
export async function openDecision(api: Api, fake: { respond: unknown }) {
  const decisions = [{ id: "DW-1", question: "Which drink?", options: ["Tea", "Coffee"] }];
  fake.respond = (call) =>
    call.system?.startsWith("triage")
      ? `\`\`\`json\n${JSON.stringify({ decisions })}\n\`\`\``
      : calling(write("a.md", "x"), finish("done", { deferred: ["Choose a drink"] }));
  const backlog = await putBacklog(api, { stories: stories("a") });
  await backlog.run();
  await backlog.triage();
  return { backlog, park: (await backlog.parks())[0] };
}
