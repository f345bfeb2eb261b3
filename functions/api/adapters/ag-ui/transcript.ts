import { type AGUIEvent, EventType, type Message } from "@ag-ui/core";
import { clip } from "../../../../lib/base/phrases.ts";
import type { Reply } from "../../../../lib/service/conversation/draft.ts";

// A client sends all of its messages back with each request, which may have 2 MB. Tools must leave room for the talk.
const MAX_RESULT_LENGTH = 8000;
const MAX_BYTES_FOR_CALLS = 1024 * 1024;

const bytesOf = (value: object): number => Buffer.byteLength(JSON.stringify(value));

/**
 * The messages that the client holds. Each change is given as the events that make the same change there, and as none
 * if the client has it already, so a run's events can be gone through again for each request.
 */
export class Transcript {
  readonly #messages: Map<string, Message>;
  readonly #calls: Set<string>;
  #bytes: number;
  /** The text message that has been started and not ended. */
  #open: string | undefined;

  constructor(messages: Message[]) {
    this.#messages = new Map(messages.map((message) => [message.id, message]));
    this.#bytes = bytesOf(messages);
    const calls = messages.flatMap((message) => (message.role === "assistant" && message.toolCalls) || []);
    this.#calls = new Set(calls.map(({ id }) => id));
  }

  /** Makes the message read `text`, or removes it if that is empty. Only a snapshot can take words back in AG-UI. */
  *write(messageId: string, { text, scripted }: Reply): Generator<AGUIEvent> {
    const content = this.#messages.get(messageId)?.content;
    let shown = typeof content === "string" ? content : "";
    if (!text.startsWith(shown)) {
      yield* this.endText();
      this.#messages.delete(messageId);
      yield { type: EventType.MESSAGES_SNAPSHOT, messages: [...this.#messages.values()] };
      shown = "";
    }
    if (text === shown) return;
    const label = scripted ? { metadata: { scripted } } : {};
    if (this.#open !== messageId) {
      yield* this.endText();
      this.#open = messageId;
      yield { type: EventType.TEXT_MESSAGE_START, messageId, role: "assistant", ...label };
    }
    this.#messages.set(messageId, { id: messageId, role: "assistant", content: text, ...label });
    yield { type: EventType.TEXT_MESSAGE_CONTENT, messageId, delta: text.slice(shown.length) };
  }

  *endText(): Generator<AGUIEvent> {
    if (this.#open !== undefined) yield { type: EventType.TEXT_MESSAGE_END, messageId: this.#open };
    this.#open = undefined;
  }

  #add(message: Message): void {
    this.#messages.set(message.id, message);
    this.#bytes += bytesOf(message);
  }

  hasCall(toolCallId: string): boolean {
    return this.#calls.has(toolCallId);
  }

  *call(toolCallId: string, name: string, delta: string): Generator<AGUIEvent> {
    if (this.hasCall(toolCallId) || this.#bytes > MAX_BYTES_FOR_CALLS) return;
    this.#calls.add(toolCallId);
    const id = `${toolCallId}:call`;
    const call = { id: toolCallId, type: "function", function: { name, arguments: delta } } as const;
    this.#add({ id, role: "assistant", toolCalls: [call] });
    yield { type: EventType.TOOL_CALL_START, toolCallId, toolCallName: name, parentMessageId: id };
    yield { type: EventType.TOOL_CALL_ARGS, toolCallId, delta };
    yield { type: EventType.TOOL_CALL_END, toolCallId };
  }

  *result(toolCallId: string, text: string, isError: boolean): Generator<AGUIEvent> {
    const id = `${toolCallId}:result`;
    if (this.#messages.has(id) || !this.#calls.has(toolCallId)) return;
    const label = isError ? { metadata: { isError } } : {};
    const content = clip(text, MAX_RESULT_LENGTH);
    this.#add({ id, role: "tool", toolCallId, content, ...label });
    yield { type: EventType.TOOL_CALL_RESULT, messageId: id, toolCallId, content, ...label };
  }

  /** A client takes a call with no result for one of its own tools to run, so none may be left when a run ends. */
  *abandonCalls(prefix: string): Generator<AGUIEvent> {
    for (const id of this.#calls) {
      if (id.startsWith(prefix))
        yield* this.result(id, "The run has ended, with no result to show for this call.", true);
    }
  }
}
