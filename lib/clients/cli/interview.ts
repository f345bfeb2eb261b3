import type { PersonRequest } from "../client/requests.ts";
import { type Answer, readArguments, readFields, sendAnswer } from "./answers.ts";
import type { Cli } from "./cli.ts";
import { failureOf } from "./failure.ts";
import type { Ask } from "./prompt.ts";
import { failureLines } from "./text/problems.ts";
import { formFields, requestLines } from "./text/request.ts";

const LEAVES_OPEN = "(nothing leaves it open)";

/** Takes only whole words, so that a "yes" that was typed ahead, or meant for a chat, approves nothing. */
async function askForApproval(_request: PersonRequest, ask: Ask): Promise<Answer | undefined> {
  for (;;) {
    const word = (await ask(`Type approve, edit or reject ${LEAVES_OPEN}: `))?.toLowerCase();
    if (!word) return undefined;
    if (word === "approve") return { approved: true };
    if (word === "reject") {
      const reason = await ask("The reason, which the model reads (optional): ");
      return reason === undefined ? undefined : { approved: false, reason: reason || undefined };
    }
    const json = word === "edit" && (await ask("Approve with these arguments instead, as JSON on one line: "));
    if (json) return { approved: true, arguments: readArguments(json) };
  }
}

async function askForText(_request: PersonRequest, ask: Ask): Promise<Answer | undefined> {
  const text = await ask(`Your answer ${LEAVES_OPEN}: `);
  return text ? { text } : undefined;
}

async function askForFields(request: PersonRequest, ask: Ask): Promise<Answer | undefined> {
  const texts = new Map<string, string>();
  for (const [name, { required }] of Object.entries(formFields(request))) {
    const text = await ask(`${name} ${required ? LEAVES_OPEN : "(optional)"}: `);
    if (text === undefined || (required && !text)) return undefined;
    if (text) texts.set(name, text);
  }
  const isSent = texts.size > 0 || /^y(es)?$/i.test((await ask("Send it with no values? [y/N] ")) ?? "");
  return isSent ? { fields: readFields(request, texts) } : undefined;
}

const INTERVIEWS = { approval: askForApproval, question: askForText, form: askForFields };

/** Shows a request and asks until the answer fits. Undefined if the person leaves it open. */
export async function interview(cli: Cli, request: PersonRequest, ask: Ask): Promise<PersonRequest | undefined> {
  cli.terminal.note("", ...requestLines(request));
  for (;;) {
    try {
      const answer = await INTERVIEWS[request.kind](request, ask);
      return answer && (await sendAnswer(cli, request.id, answer));
    } catch (error) {
      const failure = failureOf(error);
      if (!failure.problem.errors) throw error;
      cli.terminal.note(...failureLines(failure));
    }
  }
}
