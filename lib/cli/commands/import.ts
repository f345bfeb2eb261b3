import type { Command } from "commander";
import { Document, isScalar, visit } from "yaml";
import { parseWith } from "../../protocol/problem.ts";
import type { Cli } from "../cli.ts";
import { invalid, refusal } from "../failure.ts";
import { readDocumentFile } from "../files/document-file.ts";
import { styled } from "../text/text.ts";

const LONGEST_INLINE_LIST = 90;

export function importCommands(program: Command, cli: Cli): void {
  program
    .commandsGroup("Experiments:")
    .command("import")
    .description("turn another tool's experiment into a protocol file")
    .command("asaree <file>")
    .description("print an ASAREE export as a protocol file, and list on stderr what could not be carried over")
    .action((file: string) => importFile(cli, file));
}

async function importFile(cli: Cli, file: string): Promise<void> {
  const [{ exportSchema }, { importAsaree }] = await Promise.all([
    import("../../import/export.ts"),
    import("../../import/asaree.ts"),
  ]);
  const { value, locate } = await readDocumentFile(file);
  const source = parseWith(exportSchema, value);
  if (!source.ok) throw invalid(source.problems.map(locate));
  if (!source.value.graph.nodes.some(({ type }) => type === "agent")) {
    throw refusal(422, `${file}: its graph has no agent, so there is nothing to import`);
  }

  const { document, notes, problems } = importAsaree(source.value);
  cli.result(document, [yamlOf(document)]);
  const listed = (heading: string, lines: string[]): void => {
    if (lines.length > 0) cli.terminal.note(styled("yellow", heading), ...lines.map((line) => `- ${line}`));
  };
  listed("Not carried over as it was:", notes);
  listed(
    "To put right before it can run:",
    problems.map(({ path, message }) => `${path}: ${message}`),
  );
}

/** Short lists go on one line, as a person would write them. */
function yamlOf(value: unknown): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Seq: (_, list): void => {
      list.flow = list.items.every(isScalar) && String(list).length <= LONGEST_INLINE_LIST;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/\n$/, "");
}
