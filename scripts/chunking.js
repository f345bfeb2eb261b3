import { dirname, relative, resolve } from "node:path";

/**
 * esbuild makes a chunk for each combination of lazy imports that share code, and Node takes about a millisecond to load
 * each. Where a lazy import can only happen once a `core` file is loaded, this says so by importing that file too. The
 * core's code then stays in one chunk.
 *
 * `cores` pairs a pattern of importing files with their core. The first that matches counts. A lazy import then
 * gives only an ES module's named exports. For a default export or CommonJS, lazily import a file that re-exports it.
 */
export function keepTogether(cores) {
  const namespace = "lazy";
  return {
    name: "keep-together",
    setup(plugin) {
      plugin.onResolve({ filter: /./ }, ({ kind, path, importer }) => {
        if (kind !== "dynamic-import") return undefined;
        const [, core] = cores.find(([pattern]) => pattern.test(portable(importer))) ?? [];
        const target = path.startsWith(".") ? `./${portable(resolve(dirname(importer), path))}` : path;
        return core && { path: target, suffix: `?${core}`, namespace };
      });
      plugin.onLoad({ filter: /./, namespace }, ({ path, suffix }) => ({
        contents: `import "./${suffix.slice(1)}"; export * from "${path}";`,
        resolveDir: ".",
      }));
    },
  };
}

function portable(path) {
  return relative(".", path).replaceAll("\\", "/");
}
