import { knownOf } from "../../protocol/catalog/dataset-pins.ts";
import { childKey, childOf } from "../../protocol/children.ts";
import { childNodes, type Published } from "../../protocol/linking.ts";
import type { ValidationContext } from "../../protocol/validate.ts";
import type { Spec } from "../run/spec.ts";

class EveryName extends Set<string> {
  override has(): boolean {
    return true;
  }
}

/**
 * What a strict run is validated against. It calls nothing, so it needs no connection. Where the deployment lacks a
 * dataset or a child protocol, the source's stands in.
 */
export function replayContext({ protocol, pins = [] }: Spec, deployed?: ValidationContext): ValidationContext {
  const protocols = new Map(deployed?.protocols);
  for (const [id, { protocol: name, revision = 0 }] of childNodes(protocol)) {
    const child = childOf(protocol, id);
    const published: Published | undefined = child && { revision, protocol: child.protocol };
    for (const key of [childKey({ protocol: name, revision }), childKey({ protocol: name })]) {
      if (published && typeof protocols.get(key) !== "object") protocols.set(key, published);
    }
  }
  return {
    modelConnections: new EveryName(),
    toolConnections: new EveryName(),
    datasets: new Map([...knownOf(new Map(pins.map((pin) => [pin.name, pin]))), ...(deployed?.datasets ?? [])]),
    protocols,
  };
}
