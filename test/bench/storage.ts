// Counts the bytes of items and objects that each workload leaves stored, at two sizes.
import "../support/offline.ts";
import { questions, revisions, storedBy, storedByMessages, storedByStories } from "../faults/workloads.ts";

const WORKLOADS: [string, number[], (count: number) => Promise<number>][] = [
  ["one-file stories in a tree of 5,000 files", [20, 200], (count) => storedByStories(count, { files: 5000 })],
  ["peer questions", [20, 200], (count) => storedBy(questions(count))],
  ["revisions", [1, 10], (count) => storedBy(revisions(count))],
  ["messages on a thread", [20, 200], storedByMessages],
];

for (const [name, counts, measure] of WORKLOADS) {
  for (const count of counts) console.log(`${count} ${name}: ${((await measure(count)) / 1e6).toFixed(2)} MB`);
}
