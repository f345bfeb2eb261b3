import type { LanguageModelV3StreamPart, LanguageModelV3ToolCall } from "@ai-sdk/provider";
import { encodeReplay, type ReplayBlock } from "../../store/replay.ts";
import { ChatReasoning } from "./chat-reasoning.ts";
import { CallFailed, MAX_REPLY_BYTES, REPLY_TOO_LARGE, type Reply } from "./outcome.ts";
import type { Message, ToolCall } from "./request.ts";

type BlockPart = Extract<LanguageModelV3StreamPart, { type: `${"text" | "reasoning"}-${string}` }>;
type TextBlock = Exclude<ReplayBlock, { type: "call" }>;

export class ReplyBuilder {
  private text = "";
  private bytes = 0;
  private readonly toolCalls: ToolCall[] = [];
  private readonly blocks: ReplayBlock[] = [];
  private readonly openBlocks = new Map<string, TextBlock>();
  private readonly thoughtSignatures = new Map<string, string>();
  private readonly chatReasoning = new ChatReasoning();
  private readonly usedIds: Set<string>;
  private nextId = 1;

  constructor(history: Message[]) {
    const earlierCalls = history.flatMap((message) => (message.role === "assistant" ? message.toolCalls : []));
    this.usedIds = new Set(earlierCalls.map((call) => call.id));
  }

  add(part: LanguageModelV3StreamPart): void {
    if ("delta" in part) this.bytes += Buffer.byteLength(part.delta);
    switch (part.type) {
      case "raw":
        this.chatReasoning.add(part.rawValue);
        break;
      case "text-start":
      case "text-delta":
      case "text-end":
        this.addToBlock("text", part);
        break;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        this.addToBlock("reasoning", part);
        break;
      case "tool-call":
        this.addToolCall(part);
        break;
    }
    // The two sizes aren't added, because some servers send the same reasoning in both forms.
    if (Math.max(this.bytes, this.chatReasoning.size) > MAX_REPLY_BYTES) throw new CallFailed(REPLY_TOO_LARGE);
  }

  /** Whether the model has produced anything, hidden reasoning included. */
  hasBegun(): boolean {
    return this.hasOutput() || this.blocks.some((block) => block.type === "reasoning");
  }

  hasOutput(): boolean {
    return this.bytes > 0 || this.callsTools();
  }

  isEmpty(): boolean {
    return this.text === "" && !this.callsTools();
  }

  callsTools(): boolean {
    return this.toolCalls.length > 0;
  }

  content(): Pick<Reply, "text" | "toolCalls" | "replay"> {
    const { text, toolCalls, blocks, thoughtSignatures } = this;
    const replay =
      this.callsTools() && encodeReplay({ blocks, thoughtSignatures, fields: this.chatReasoning.fields() });
    return { text, toolCalls, ...(replay && { replay }) };
  }

  private addToBlock(type: TextBlock["type"], part: BlockPart): void {
    const key = `${type} ${part.id}`;
    let block = this.openBlocks.get(key);
    if (block === undefined) {
      block = { type, text: "", metadata: {} };
      this.openBlocks.set(key, block);
      this.blocks.push(block);
    }
    Object.assign(block.metadata, part.providerMetadata);
    if (part.type === "text-delta") this.text += part.delta;
    if ("delta" in part) block.text += part.delta;
    if (part.type.endsWith("-end")) this.openBlocks.delete(key);
  }

  private addToolCall(part: LanguageModelV3ToolCall): void {
    const id = this.claimId(part.toolCallId);
    this.toolCalls.push({ id, name: part.toolName, arguments: part.input });
    this.blocks.push({ type: "call" });
    for (const { thoughtSignature } of Object.values(part.providerMetadata ?? {})) {
      if (typeof thoughtSignature === "string") this.thoughtSignatures.set(id, thoughtSignature);
    }
  }

  /** Makes ids unique: results are matched to calls by id, and some servers repeat or omit it. */
  private claimId(proposed: string): string {
    let id = proposed;
    while (id.trim() === "" || this.usedIds.has(id)) id = `call_${this.nextId++}`;
    this.usedIds.add(id);
    return id;
  }
}
