import type { Protocol } from "./schema.ts";

/** Memoises a function of a protocol. This is safe because a parsed protocol is never mutated. */
export function perProtocol<T extends object>(derive: (protocol: Protocol) => T): (protocol: Protocol) => T {
  const derived = new WeakMap<Protocol, T>();
  return (protocol: Protocol): T => {
    const value = derived.get(protocol) ?? derive(protocol);
    derived.set(protocol, value);
    return value;
  };
}
