/**
 * Source of the function that prepares QuickJS for a script. It runs inside the sandbox, where a script can tamper with
 * it, so it is only a convenience: every limit is enforced outside.
 */
export const GUEST_SOURCE = `(function (writeLog) {
  const { parse, stringify } = JSON;
  const argument = {};

  // Mulberry32 from a fixed seed, so that a replay draws the same numbers.
  let state = 0;
  Math.random = function random() {
    state = (state + 0x6d2b79f5) | 0;
    let bits = Math.imul(state ^ (state >>> 15), state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  };

  function show(value) {
    if (typeof value !== "object" || value instanceof Error) return String(value);
    try {
      return stringify(value);
    } catch {
      return String(value);
    }
  }
  const log = (...values) => writeLog(values.map(show).join(" "));
  globalThis.console = { log, info: log, warn: log, error: log, debug: log };

  function whatJsonWouldLose(value) {
    if (value === undefined) return "undefined";
    if (typeof value === "number") return Number.isFinite(value) ? undefined : String(value);
    if (typeof value === "bigint") return "a BigInt";
    if (typeof value === "function" || typeof value === "symbol") return "a " + typeof value;
    if (typeof value !== "object") return undefined;
    for (const kind of [Map, Set, Promise]) if (value instanceof kind) return "a " + kind.name;
  }

  function toJson(result) {
    if (result === undefined) throw "main returned nothing; end it with a return statement";
    const paths = new Map();
    function pathOf(holder, key) {
      if (!paths.has(holder)) return ["result"];
      if (paths.get(holder).length > 100) throw "The result is nested more than 100 levels deep";
      return [...paths.get(holder), Array.isArray(holder) ? "[" + key + "]" : "." + key];
    }
    return stringify(result, function (key, given) {
      const lost = whatJsonWouldLose(given);
      if (lost) throw pathOf(this, key).join("") + " is " + lost + ", which JSON can't hold";
      const value = ArrayBuffer.isView(given) ? Array.from(given) : given;
      if (typeof value === "object" && value !== null) paths.set(value, pathOf(this, key));
      return value;
    });
  }

  return {
    receive(piece) {
      const [key, value] = parse(piece);
      if (Object.hasOwn(argument, key)) argument[key].push(...value);
      else argument[key] = value;
    },
    async run(exported) {
      const namespace = await exported;
      const entry = namespace ? (namespace.main ?? namespace.default) : typeof main === "function" && main;
      if (typeof entry === "function") return toJson(await entry(argument));
      throw "The script must " + (namespace ? "export" : "define") + " a function named main";
    },
    describe(thrown) {
      const line = /script\\.js:(\\d+)/.exec(thrown?.stack)?.[1];
      return show(thrown) + (line ? " (line " + line + ")" : "");
    },
  };
})`;
