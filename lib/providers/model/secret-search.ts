import { decodeHTMLStrict } from "entities/decode";

type Span = { start: number; end: number };

/** Text with one layer of escapes undone. After `positions[i]` in it, the original is `shifts[i]` characters ahead. */
type Decoded = { text: string; positions: number[]; shifts: number[] };

/** A JSON escape, a percent-encoded byte, or an HTML entity. */
const ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt])|%[\da-fA-F]{2}|&#?\w{1,12};/g;

/** The start of an escape, at the end of a text. */
const OPEN_ESCAPE = /^(?:\\(?:u[\da-fA-F]{0,3})?|%[\da-fA-F]?|&#?\w{0,12})$/;
const LONGEST_ESCAPE = 15;

/** Each gateway may escape the previous one's error again. The limit keeps the search linear in text length. */
const MAX_LAYERS = 6;

/** Where the text holds any of the secrets, plain or in base64, under any mix of escapes. In order, with no overlap. */
export function findSecrets(text: string, secrets: string[]): Span[] {
  if (secrets.length === 0) return [];
  return search(text, [...new Set(secrets.flatMap(spellingsOf))], MAX_LAYERS);
}

/** Returns a function that says how much of a text has the same secrets whatever follows it. */
export function settledLength(secrets: string[]): (text: string) => number {
  if (secrets.length === 0) return (text) => text.length;
  const spellings = [...new Set(secrets.flatMap(spellingsOf))];
  return (text) => {
    const open = openEnd(text, spellings, MAX_LAYERS);
    // What is left is searched by itself, so the cut must not fall in a secret or an escape.
    const uncut = merged([...search(text, spellings, MAX_LAYERS), ...escapesIn(text, MAX_LAYERS)]);
    return uncut.find(({ start, end }) => start < open && open < end)?.start ?? open;
  };
}

/** The escapes of every layer. */
function escapesIn(text: string, layers: number): Span[] {
  const decoded = layers > 0 ? decode(text) : undefined;
  if (!decoded?.positions.length) return [];
  const own = decoded.positions.map((start) => ({ start, end: start + 1 }));
  return inOriginal(merged([...own, ...escapesIn(decoded.text, layers - 1)]), decoded);
}

/** Where an unfinished escape or secret begins, under any layer of escapes. */
function openEnd(text: string, spellings: string[], layers: number): number {
  const last = [...text.matchAll(ESCAPE)].at(-1);
  let end = Math.max(last ? last.index + last[0].length : 0, text.length - LONGEST_ESCAPE);
  while (end < text.length && !OPEN_ESCAPE.test(text.slice(end))) end++;
  const whole = text.slice(0, end);
  for (const spelling of spellings) {
    for (let start = Math.max(0, whole.length - spelling.length); start < end; start++) {
      if (whole[start] === spelling[0] && spelling.startsWith(whole.slice(start))) end = start;
    }
  }
  const decoded = layers > 0 ? decode(whole) : undefined;
  // An unfinished escape may itself finish one of the next layer.
  if (!decoded || decoded.text === text) return end;
  const start = openEnd(decoded.text, spellings, layers - 1);
  return Math.min(end, inOriginal([{ start, end: start }], decoded)[0]?.start ?? end);
}

function spellingsOf(secret: string): string[] {
  const spellings = [secret, secret.replaceAll(" ", "+"), ...base64Spellings(secret)];
  // Decoding also undoes anything in the secret itself that looks like an escape, so add those forms.
  for (let layer = 0, text = secret; layer < MAX_LAYERS; layer++) {
    text = decode(text).text;
    if (text.length * 2 >= secret.length) spellings.push(text);
  }
  return spellings;
}

/** On its own, and at each of the three alignments that it can have within longer data such as `user:secret`. */
function base64Spellings(secret: string): string[] {
  const bytes = Buffer.from(secret);
  return (["base64", "base64url"] as const).flatMap((alphabet) => [
    bytes.toString(alphabet),
    ...[0, 1, 2].map((offset) => {
      const encoded = Buffer.concat([Buffer.alloc(offset), bytes]).toString(alphabet);
      // The characters at either end also hold bits of the neighbouring bytes.
      return encoded.slice(Math.ceil((offset * 4) / 3), Math.floor(((offset + bytes.length) * 4) / 3));
    }),
  ]);
}

function search(text: string, spellings: string[], layers: number): Span[] {
  const spans: Span[] = [];
  for (const spelling of spellings) {
    for (let start = text.indexOf(spelling); start >= 0; start = text.indexOf(spelling, start + spelling.length)) {
      spans.push({ start, end: start + spelling.length });
    }
  }
  const decoded = layers > 0 ? decode(text) : undefined;
  if (!decoded?.positions.length) return merged(spans);
  return merged(spans.concat(inOriginal(search(decoded.text, spellings, layers - 1), decoded)));
}

function decode(original: string): Decoded {
  const positions: number[] = [];
  const shifts: number[] = [];
  let shift = 0;
  const text = original.replace(ESCAPE, (escaped: string, at: number) => {
    const character = characterOf(escaped);
    if (character.length !== 1) return escaped;
    positions.push(at - shift);
    shift += escaped.length - 1;
    shifts.push(shift);
    return character;
  });
  return { text, positions, shifts };
}

function characterOf(escaped: string): string {
  if (escaped.startsWith("%")) return String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
  return escaped.startsWith("&") ? decodeHTMLStrict(escaped) : JSON.parse(`"${escaped}"`);
}

/** The spans are in order, so one pass over the escapes places them all. */
function inOriginal(spans: Span[], { positions, shifts }: Decoded): Span[] {
  let passed = 0;
  const place = (position: number): number => {
    while ((positions[passed] ?? position) < position) passed++;
    return position + (shifts[passed - 1] ?? 0);
  };
  return spans.map(({ start, end }) => ({ start: place(start), end: place(end) }));
}

function merged(spans: Span[]): Span[] {
  const result: Span[] = [];
  for (const span of spans.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else result.push(span);
  }
  return result;
}
