import type { Protocol } from "./schema.ts";

/** Protocols are never changed once parsed, so what follows from one is worked out once. */
export function perProtocol<T extends object>(derive: (protocol: Protocol) => T): (protocol: Protocol) => T {
  const derived = new WeakMap<Protocol, T>();
  return (protocol: Protocol): T => {
    const value = derived.get(protocol) ?? derive(protocol);
    derived.set(protocol, value);
    return value;
  };
}
