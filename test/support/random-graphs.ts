import fc from "fast-check";

// Random protocols in which every node outputs a digit, and an interpreter that says which nodes run on what.

const DIGIT = { v: { type: "integer", required: true } };

/** What a node answers the nth time that it is called. */
export const digitOf = (id: string, nth: number, salt: number) =>
  (id.charCodeAt(1) * 7 + nth * nth + nth * salt + salt) % 3;

const nodeArbitrary = fc.record({
  parents: fc.array(fc.nat(), { minLength: 1, maxLength: 2 }),
  when: fc.option(fc.tuple(fc.nat(), fc.constantFrom(0, [1, 2], { not: 1 }, { atLeast: 1 }, null)), { freq: 2 }),
  loop: fc.option(fc.tuple(fc.nat(), fc.integer({ min: 2, max: 3 })), { freq: 2 }),
  kind: fc.constantFrom("plain", "plain", "plain", "map", "child"),
});

/** `child` is the name of a protocol with the input `id`, whose one node has that as its system message. */
export function graphArbitrary(child: string) {
  const shape = {
    specs: fc.array(nodeArbitrary, { minLength: 3, maxLength: 8 }),
    width: fc.constantFrom(0, 1, 3),
    salt: fc.nat(9),
  };
  return fc.record(shape).map(({ specs, width, salt }) => {
    const [nodes, edges, ancestors] = [{}, [], {}];
    for (const [at, { parents, when, loop, kind }] of specs.entries()) {
      const id = `n${at}`;
      const from = at === 0 ? [] : width === 0 ? [`n${at - 1}`] : [...new Set(parents.map((pick) => `n${pick % at}`))];
      edges.push(...from.map((parent) => [parent, id]));
      ancestors[id] = [...new Set(from.flatMap((parent) => [parent, ...ancestors[parent]]))];
      const testable = ancestors[id].filter((other) => !nodes[other].each);
      const targets = [id, ...ancestors[id]];
      nodes[id] = {
        ...(kind === "child"
          ? { type: "protocol", protocol: child, input: { id } }
          : { system: id, prompt: "Go.", output: DIGIT }),
        ...(kind === "map" && { each: "input.items" }),
        ...(when && testable.length > 0 && { when: { [`${testable[when[0] % testable.length]}.v`]: when[1] } }),
        ...(loop &&
          kind !== "map" && {
            loop: {
              to: targets[loop[0] % targets.length],
              while: { [`${id}.v`]: { not: 0 } },
              max: loop[1],
              onExhausted: "accept",
            },
          }),
      };
    }
    const strategy =
      width === 0 ? { strategy: "sequential" } : { strategy: "pipeline", pipeline: { maxConcurrency: width } };
    return { protocol: { ...strategy, inputs: { items: "array" }, nodes, edges }, ancestors, salt };
  });
}

export const CHILD = {
  inputs: { id: "string" },
  nodes: { only: { system: "{{input.id}}", prompt: "Go.", output: DIGIT } },
};

function passes(test, value) {
  if (test === null || value === null) return test === value;
  if (typeof test === "number" || Array.isArray(test)) return [test].flat().includes(value);
  return "not" in test ? value !== test.not : value >= test.atLeast;
}

/** How often each node calls the model, and which one answers. Each node is worked out when another needs it. */
export function interpret({ protocol: { nodes, edges, strategy }, ancestors, salt }, items: number) {
  const ids = Object.keys(nodes);
  const parentsOf = (id) => edges.filter(([, to]) => to === id).map(([from]) => from);
  const reaches = (from, to) => from === to || ancestors[to].includes(from);
  const bodyOf = (end) => ids.filter((id) => reaches(nodes[end].loop.to, id) && reaches(id, end));
  const loopEnds = ids.filter((id) => nodes[id].loop).sort((a, b) => bodyOf(b).length - bodyOf(a).length);
  const [calls, values] = [{}, new Map()];
  const holds = (condition) =>
    Object.entries(condition).every(([source, test]) => passes(test, values.get(source.split(".")[0])));

  function need(id, entered) {
    if (values.has(id)) return;
    const end = loopEnds.find((each) => !entered.includes(each) && bodyOf(each).includes(id));
    if (end) {
      for (let pass = 1; pass === 1 || (pass <= nodes[end].loop.max && holds(nodes[end].loop.while)); pass++) {
        for (const member of bodyOf(end)) values.delete(member);
        need(end, [...entered, end]);
      }
      return;
    }
    for (const parent of parentsOf(id)) need(parent, entered);
    const isCutOff =
      strategy === "pipeline" &&
      parentsOf(id).length > 0 &&
      parentsOf(id).every((parent) => values.get(parent) === null);
    if (isCutOff || !holds(nodes[id].when ?? {})) return values.set(id, null);
    calls[id] = (calls[id] ?? 0) + (nodes[id].each ? items : 1);
    values.set(id, digitOf(id, calls[id], salt));
  }

  for (const id of ids) need(id, []);
  const ends = ids.filter((id) => strategy === "sequential" || !edges.some(([from]) => from === id));
  return { calls, answerer: ends.findLast((id) => values.get(id) !== null) };
}
