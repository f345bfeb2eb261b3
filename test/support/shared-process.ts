// Runs before each test file that shares its process, so that nothing one file does can reach the next.
import { Socket } from "node:net";
import { afterAll, expect, vi } from "vitest";

// Consort's modules and the tests' own are loaded afresh, with empty caches and counters. Only libraries stay loaded.
vi.resetModules();

vi.mock = vi.doMock = () => {
  throw new Error("A module's mock would outlast this file. Add the file to MOCKING in vitest.config.ts.");
};

function globalState() {
  return { env: { ...process.env }, cwd: process.cwd(), Date, setTimeout, fetch, connect: Socket.prototype.connect };
}

const before = globalState();

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllEnvs().unstubAllGlobals();
  expect(globalState(), "This file changed its process, and didn't change it back").toEqual(before);
});
