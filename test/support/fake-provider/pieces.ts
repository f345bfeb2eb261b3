/** The deltas in which a text streams: a few for a short text, and at most 4,096 characters each for a long one. */
export function pieces(text: string): string[] {
  const size = Math.min(4096, Math.max(1, Math.ceil(text.length / 3)));
  return text.match(new RegExp(`.{1,${size}}`, "gsu")) ?? [];
}

/** Cuts inside the first multi-byte character, if any, to catch a client that decodes chunk by chunk. */
export function splitMidCharacter(bytes: Uint8Array): Uint8Array[] {
  const at = bytes.findIndex((byte, index) => byte >= 0xc2 && ((bytes[index + 1] ?? 0) & 0xc0) === 0x80) + 1;
  return at === 0 ? [bytes] : [bytes.subarray(0, at), bytes.subarray(at)];
}
