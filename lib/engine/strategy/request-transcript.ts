import type { Answer, Ask } from "../../store/asks.ts";
import { readJournal } from "../../store/journal.ts";
import { type Content, type TranscriptContext, type TranscriptItem, USER } from "./strategy.ts";
import { placeOf } from "./turns.ts";

/** In a run that can wait, each message's number is multiplied by this, which leaves room for requests before it. */
const SPACING = 1000;

type Asked = { turn: string; ask: Content; answer: Content | undefined };

function askText({ kind, tool, arguments: given, question = "" }: Ask): string {
  return kind === "approval" ? `Approve ${tool} with ${JSON.stringify(given)}?` : question;
}

function answerContent(answer: Answer | undefined, by: string | undefined): Omit<Content, "at"> {
  if (!answer) return { text: "Nobody answered.", state: "cancelled" };
  const { approved, arguments: given, reason, text, fields } = answer;
  if (approved === false) return { text: `Rejected by ${by}${reason ? `: ${reason}` : ""}`, state: "rejected" };
  const approval = `Approved by ${by}${given ? ` with ${JSON.stringify(given)}` : ""}`;
  return { text: approved ? approval : (text ?? JSON.stringify(fields)), state: "completed" };
}

async function* askedIn({ storage, runId, prefix, begun }: TranscriptContext): AsyncGenerator<Asked> {
  for (const [turn, pages] of begun) {
    // A child run has a transcript of its own.
    if (placeOf(turn).prefix !== prefix || !pages.some((page) => page.hasRequest)) continue;
    const entries = await readJournal(storage, runId, turn);
    const responses = entries.filter((entry) => entry.type === "response");
    for (const { reply, index, ask, at } of entries.filter((entry) => entry.type === "request")) {
      const response = responses.find((each) => each.reply === reply && each.index === index);
      yield {
        turn,
        ask: { text: askText(ask), at },
        answer: response && { ...answerContent(response.answer, response.by), at: response.at },
      };
    }
  }
}

/** Puts each request and its answer before its turn's output or, among peers, before whatever was said next. */
export async function withRequests(context: TranscriptContext, items: TranscriptItem[]): Promise<TranscriptItem[]> {
  const spaced = items.map((item, index) => ({ ...item, sequence: (item.sequence ?? index + 1) * SPACING }));
  const outputs = new Map(spaced.toReversed().map((item) => [item.of, item]));
  const timed = spaced.filter(({ at }) => at !== undefined);
  const all: Asked[] = [];
  for await (const asked of askedIn(context)) all.push(asked);

  const used = new Map<number, number>();
  for (const { turn, ask, answer } of all.sort((a, b) => Date.parse(a.ask.at) - Date.parse(b.ask.at))) {
    const next = timed.find(({ at = "" }) => at > ask.at) ?? outputs.get(turn) ?? spaced.find(({ of }) => of);
    const taken = used.get(next?.sequence ?? 0) ?? 0;
    if (!next || taken + 2 >= SPACING) continue;
    used.set(next.sequence, taken + 2);
    const [sequence, { node }] = [next.sequence - SPACING + taken + 1, placeOf(turn)];
    spaced.push(
      { from: node, to: USER, turn: next.turn, sequence, content: async () => ask },
      { from: USER, to: node, turn: next.turn, sequence: sequence + 1, content: async () => answer },
    );
  }
  return spaced.sort((a, b) => a.sequence - b.sequence);
}
