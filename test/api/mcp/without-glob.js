// Preloaded into the conformance kit. It imports `globSync`, which Node 20 lacks, for a command that isn't run here.
import fs from "node:fs";
import { register } from "node:module";

const dataUrl = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const FS = dataUrl('export * from "node:fs"; export const globSync = undefined;');

if (!fs.globSync) {
  register(
    dataUrl(`export const resolve = (name, context, next) =>
      next(name === "fs" && context.parentURL.endsWith("/conformance/dist/index.js") ? ${JSON.stringify(FS)} : name);`),
  );
}
