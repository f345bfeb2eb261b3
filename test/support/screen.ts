/** What a terminal shows after this output. Knows only the codes that redraw a frame, and throws on any other. */
export function screenAfter(output: string): string {
  const lines = [""];
  let [row, column] = [0, 0];
  // biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's codes are what it reads
  for (const [text, amount, code] of output.matchAll(/\u001b\[([?\d]*)([a-zA-Z]|$)|\n|[^\u001b\n]+/g)) {
    const line = lines[row] ?? "";
    if (text === "\n") [row, column] = [row + 1, 0];
    else if (code === undefined) {
      lines[row] = line.slice(0, column) + text + line.slice(column + text.length);
      column += text.length;
    } else if (code === "A") row -= Number(amount || 1);
    else if (code === "B") row += Number(amount || 1);
    else if (code === "G") column = 0;
    else if (code === "K") lines[row] = amount === "2" ? "" : line.slice(0, column);
    else if (code !== "" && !amount.startsWith("?")) throw new Error(`The screen got ${JSON.stringify(text)}`);
  }
  return lines.join("\n").trimEnd();
}
