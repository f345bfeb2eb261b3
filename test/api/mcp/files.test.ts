import { expect, test } from "vitest";
import { startLocalDeployment } from "../../support/deployment.ts";
import { READER, sendFile } from "../../support/files.ts";
import { connectMcp, VERSIONS } from "../../support/mcp-client.ts";
import { useWorld } from "../../support/world.ts";

const { api, fake, deployment } = useWorld(startLocalDeployment);

test("a file input takes the id of an upload, and a path is refused with what to give in its place", async () => {
  const name = await api.publish(READER);
  const { tools, call } = await connectMcp(deployment(), VERSIONS[1]);
  const howTo = expect.stringContaining("POST /v1/files");
  expect(tools.at(-1).inputSchema.properties.doc).toEqual({ type: "string", description: howTo });
  expect(await call(name, { doc: "notes.txt" })).toMatchObject({ isError: true, text: howTo });

  const { status } = await call(name, { doc: await sendFile(api, "notes.txt", "Buy milk.") });
  expect([status, JSON.stringify(fake.calls[0].body)]).toEqual(["completed", expect.stringContaining("Buy milk.")]);
});
