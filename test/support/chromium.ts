import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** The headless shell comes first: the whole browser starts several more processes for each window. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser"];

function findChromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  const found = process.env.CHROMIUM_PATH ?? candidates.find(existsSync);
  if (!found) throw new Error("The console's tests need chromium on PATH, or CHROMIUM_PATH");
  return found;
}

export const launchChromium = () => chromium.launch({ executablePath: findChromium(), args: QUIET });
