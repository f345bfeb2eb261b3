import type { Run, Schemas } from "../../client/index.ts";
import type { Send } from "../backend/session.ts";
import type { Cli } from "../cli.ts";
import type { Launch } from "./follow.ts";

/** The commands whose backend has refused `stream`, and that have said so. */
const withoutStream = new WeakSet<Cli>();

/** Asks for the text as it is written only if a person will see it, since storing it is billed. */
export function startRequest(cli: Cli, body: Schemas["NewRun"], { detach }: { detach?: boolean } = {}): Launch {
  return async (client, header): ReturnType<Send<Run>> => {
    if (cli.terminal.screen && !cli.json && !detach && !withoutStream.has(cli)) {
      const reply = await client.POST("/v1/runs", { params: { header }, body: { ...body, stream: true } });
      if (!reply.error?.errors?.some(({ path }) => path === "stream")) return reply;
      withoutStream.add(cli);
      cli.terminal.warn("The backend is an older release. Upgrade it to see text as it is written.");
    }
    return client.POST("/v1/runs", { params: { header }, body });
  };
}
