import { createInterface } from "node:readline";
import { z } from "zod";
import { untilAborted } from "../../../base/http/abort.ts";
import type { HandlerOutcome, Program } from "../../programs.ts";

/**
 * Does for one call what Lambda's Node runtime does, and replies with two lines on descriptor 3. It then stays, so that
 * whatever the handler started is still its descendant when it is stopped. The globals that `node -e` adds are removed,
 * or a module that forgot an import would work here and fail on AWS.
 */
const RUNTIME = String.raw`{
const { require } = globalThis;
const { handler, event, deadline } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const [, path, name = "handler"] = /^(.*?)(?:#([\w$]+))?$/s.exec(handler);
const replies = new (require("node:net").Socket)({ fd: 3 });
const reply = (kind, json) => replies.write(kind + "\n" + json + "\n");
const fail = (kind) => (error) =>
  reply(kind, JSON.stringify({ errorType: error?.name, errorMessage: String(error?.message ?? error) }));
const load = async () => {
  // Node sets "module" again once this script has run.
  await new Promise(setImmediate);
  for (const added of ["require", "exports", "__dirname", "__filename", ...require("node:module").builtinModules]) {
    if (!["console", "crypto", "process"].includes(added)) delete globalThis[added];
  }
  const module = await import(require("node:url").pathToFileURL(path));
  const found = module[name] ?? module.default?.[name];
  if (typeof found !== "function") throw new TypeError(path + " exports no function named " + name);
  return found;
};
const call = async (found) => {
  const context = { awsRequestId: require("node:crypto").randomUUID(), getRemainingTimeInMillis: () => deadline - Date.now() };
  const json = JSON.stringify(event && (await found(event, context))) ?? "null";
  if (Buffer.byteLength(json) > 6 * 1024 * 1024) throw new RangeError("The result is over Lambda's limit of 6 MB");
  reply("returned", json);
};
load().then((found) => call(found).catch(fail("threw")), fail("unloadable"));
replies.resume();
}`;

export const HANDLER_COMMAND: readonly string[] = [process.execPath, "-e", RUNTIME];

const replySchema = z.tuple([z.enum(["returned", "threw", "unloadable"]), z.string()]);

/** Gives a process of `HANDLER_COMMAND` its one call, and stops it. */
export async function askHandler(program: Program, call: object, signal: AbortSignal): Promise<HandlerOutcome> {
  const lines: string[] = [];
  const replied = new Promise<HandlerOutcome>((resolve) => {
    createInterface(program.stdout)
      .on("error", () => {})
      .on("line", (line) => {
        lines.push(line);
        const reply = replySchema.safeParse(lines).data;
        if (reply) resolve({ kind: reply[0], payload: reply[1] });
      });
  });
  program.stdin.end(JSON.stringify(call));
  try {
    return await untilAborted(signal, () => Promise.race([replied, program.ended]));
  } finally {
    await program.stop();
  }
}
