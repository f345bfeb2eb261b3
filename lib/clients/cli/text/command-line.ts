/** The command that runs this CLI. Under npm, `consort` is on the path only while the command runs. */
export function programName(env: NodeJS.ProcessEnv): string {
  if (!env.npm_command) return "consort";
  // Outside this package's own folder, `npx consort` could fetch another package.
  return env.npm_package_name === "consort-agents" ? "npx consort" : "npx consort-agents";
}

export function commandLine(args: string[]): string {
  return args.map(shellWord).join(" ");
}

function shellWord(word: string): string {
  if (/^[\w@%+=:,./-]+$/.test(word)) return word;
  return process.platform === "win32" ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}
