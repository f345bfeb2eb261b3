import { own } from "../../base/json.ts";
import type { Dated } from "../../store/entries.ts";
import { addUsage, NO_USAGE, type Usage } from "../../store/usage.ts";
import { childrenTo } from "../strategy/child.ts";
import { placeOf, turnAt } from "../strategy/turns.ts";
import { callsOf } from "./call-spans.ts";
import { spanIdOf } from "./context.ts";
import type { Span } from "./otlp.ts";
import { runSpanId } from "./run-span.ts";
import { isInStretch, isWrittenBy, type Tracing, totalAttributes } from "./tracing.ts";

/** `spans` has the turn's own first, and `usage` is what its calls used in this stretch. */
export type TracedTurn = { spans: Span[]; usage: Usage };

/** The spans of what a turn did in one stretch. A skip, and a loop's decision that didn't fail, are no work. */
export function traceTurn(tracing: Tracing, turn: string, journal: readonly Dated[]): TracedTurn {
  const { run, stretch, content } = tracing;
  const entries = journal.filter((entry) => isWrittenBy(tracing, entry));
  const fresh = entries.filter((entry) => isInStretch(tracing, entry));
  const [first, last] = [fresh[0], fresh.at(-1)];
  if (!first || !last || last.type === "skipped" || last.type === "decision") return { spans: [], usage: NO_USAGE };

  const id = spanIdOf(run, "turn", turn, first === entries[0] ? undefined : stretch.after);
  const { calls, events } = callsOf(tracing, turn, entries);
  const usage = fresh
    .flatMap((entry) => (entry.type === "reply" && !entry.origin ? entry.usage : []))
    .reduce(addUsage, NO_USAGE);
  const status = statusAfter(last);
  const { name, attributes } = describe(tracing, turn);
  const { passes, item } = placeOf(turn);
  const span: Span = {
    id,
    parentId: parentOf(tracing, turn),
    name,
    startMs: calls.reduce((earliest, { startMs }) => Math.min(earliest, startMs), Date.parse(first.at)),
    endMs: Math.max(Date.parse(last.at), status === "unfinished" ? Date.parse(stretch.until) : 0),
    attributes: {
      ...attributes,
      "gen_ai.conversation.id": run.thread?.name,
      "consort.run.id": run.id,
      "consort.turn": turn,
      "consort.turn.status": status,
      "consort.pass": passes.at(-1),
      "consort.item": item,
      "consort.items": first.type === "listed" ? first.count : undefined,
      "consort.reused_from": fresh.find(({ origin }) => origin)?.origin?.run,
      ...(entries.some(({ type }) => type === "prompt") && totalAttributes(usage)),
    },
    events,
    error: last.type === "failure" ? { type: last.code, message: content.error(last.message) } : undefined,
  };
  return { spans: [span, ...calls.map((call) => ({ ...call, parentId: id }))], usage };
}

function statusAfter({ type }: Dated): string {
  if (type === "result") return "completed";
  if (type === "failure") return "failed";
  return type === "waiting" ? "waiting" : "unfinished";
}

/** A map or a child run writes nothing while its turns work, so they go under the span with which it began. */
function parentOf(tracing: Tracing, turn: string): string {
  const place = placeOf(turn);
  const outer = place.item === undefined ? place.prefix.slice(0, -1) : turnAt({ ...place, item: undefined });
  return outer ? spanIdOf(tracing.run, "turn", outer, undefined) : runSpanId(tracing.run, tracing.stretch.after);
}

function describe({ protocol }: Tracing, turn: string): Pick<Span, "name" | "attributes"> {
  const { prefix, node: id, item, isDecision } = placeOf(turn);
  const node = protocol && own((childrenTo(protocol, prefix).at(-1)?.protocol ?? protocol).nodes, id);
  const step = (kind: string): Pick<Span, "name" | "attributes"> => ({
    name: `${kind} ${id}`,
    attributes: { "consort.node": id },
  });
  if (isDecision) return step("loop");
  if (node?.each !== undefined && item === undefined) return step("map");
  if (node?.type === "protocol") {
    return {
      name: `invoke_workflow ${node.protocol}`,
      attributes: {
        "gen_ai.operation.name": "invoke_workflow",
        "gen_ai.workflow.name": node.protocol,
        "consort.node": id,
      },
    };
  }
  if (node && node.type !== "agent") return step(node.type);
  // Without a protocol, a turn is named for its work, and ends with its agent's role.
  const agent = (!protocol && /:\d+-(\w+)$/.exec(turn)?.[1]) || id;
  return {
    name: `invoke_agent ${agent}`,
    attributes: { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": agent, "consort.node": id },
  };
}
