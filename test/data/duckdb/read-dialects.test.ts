import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { lines, read, refusal } from "./read-support.ts";

const CLEAN = 'id,name,price\n1,"Zoë\n€",1.5\n2,"a, ""b""",\n3,c,20.25\n';

describe("a file as people save it", () => {
  it.each([
    ["semicolons and decimal commas", 'id;name;price\n1;"Zoë\n€";1,5\n2;"a, ""b""";\n3;c;20,25\n'],
    ["tabs", 'id\tname\tprice\n1\t"Zoë\n€"\t1.5\n2\t"a, ""b"""\t\n3\tc\t20.25'],
    ["a byte-order mark", `\ufeff${CLEAN}`],
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["blank rows", `\n${CLEAN.replace("3,c", "\n,,\n3,c")}  \n`],
    ["a title", `Prices\n\n${CLEAN}`],
    ["a title padded by a spreadsheet", `Prices,,\n,,\n${CLEAN}`],
    ["spaces after commas", 'id, name, price\n1, "Zoë\n€", 1.5\n2, "a, ""b""", \n3, c, 20.25\n'],
    ["unused columns", 'id,name,price,\n1,"Zoë\n€",1.5,\n2,"a, ""b""",,\n3,c,20.25,\n'],
  ])("gives the clean file's table, keys included, with %s", async (_, text) => {
    const [clean, saved] = [await read(CLEAN), await read(text)];
    expect(saved.table.columns).toEqual(clean.table.columns);
    expect(saved.keyed).toEqual(clean.keyed);
  });

  it.each([
    ["utf-16le", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
    ["utf-16le", Buffer.from(CLEAN, "utf16le")],
    ["windows-1252", Buffer.from(CLEAN.replace("€", "\x80"), "latin1")],
  ])("asks for --encoding when it is %s, and then reads it", async (encoding, bytes) => {
    expect(await refusal(bytes)).toContain("--encoding");
    expect((await read(bytes, { options: { encoding } })).keyed).toEqual((await read(CLEAN)).keyed);
  });

  it("records what was skipped and decided", async () => {
    expect((await read("Prices\nid;price\n1;1,5\n\n;\n2;3\n")).choices).toEqual({
      format: "csv",
      encoding: "utf-8",
      delimiter: ";",
      decimal: ",",
      skippedLines: 1,
      blankRows: 2,
      notes: ['t.csv, line 1: skipped "Prices" as a title'],
    });
  });

  it("asks for --skip when a title could be a header or a row", async () => {
    const text = "Staff\nname;city\nAna;Rome\nBo;Oslo\n";
    expect(await refusal(text)).toContain("pass --skip 1");
    expect((await read(text, { options: { skip: 1 } })).table.rows.train).toBe(2);
  });

  it("asks for --delimiter when two would do", async () => {
    expect(await refusal("a,b;c\n1,2;3\n")).toContain("--delimiter");
    expect((await read("a,b;c\nx,y;3\n", { options: { delimiter: ";" } })).rows).toEqual([["x,y", "3"]]);
  });

  it("keeps characters and line ends whole across the chunks of a long file", async () => {
    const { rows, choices } = await read(`n,s\r\n${lines(30_000, (n) => `${n},"€\r\n€"\r`)}`);
    expect(new Set(rows.map((row) => row[1]))).toEqual(new Set(["€\n€"]));
    expect([rows.length, choices.blankRows]).toEqual([30_000, 0]);
  });

  it("reads back any table in any dialect", async () => {
    const text = fc.string({ unit: fc.constantFrom(..."a é€😀,;|\t\n\"'#\\0"), maxLength: 6 }).map((s) => `${s}x`);
    const fraction = fc.integer({ min: -1e7, max: 1e7 }).map((n) => n + 0.25);
    const table = fc.array(fc.tuple(text, fraction, fc.option(fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n))), {
      minLength: 1,
    });
    const dialect = fc.record({
      delimiter: fc.constantFrom(",", ";", "\t", "|"),
      decimal: fc.constantFrom(".", ","),
      end: fc.constantFrom("\n", "\r\n", "\r", "\n\n"),
      top: fc.constantFrom("", "\ufeff", "Title\n"),
      quoteAll: fc.boolean(),
    });
    const property = fc.asyncProperty(table, dialect, async (values, { delimiter, decimal, end, top, quoteAll }) => {
      const field = (s: string) =>
        quoteAll || s.includes(delimiter) || /["\n]|^\s/.test(s) ? `"${s.replaceAll('"', '""')}"` : s;
      const records = values.map(([s, x, big], n) => [`${n}`, s, `${x}`.replace(".", decimal), `${big ?? ""}`]);
      const csv = [["n", "s", "x", "big"], ...records].map((record) => record.map(field).join(delimiter)).join(end);
      const { rows } = await read(top + csv, { options: delimiter === "," ? { decimal } : {} });
      expect(rows).toEqual(values.map(([s, x, big], n) => [`${n}`, s, x, big === null ? null : `${big}`]));
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });
});

describe("no row is dropped in silence", () => {
  it("refuses wider rows at the end, by line", async () => {
    const text = `a,b\n${lines(5, (n) => `${n},x`)}${lines(3, (n) => `${n},x,y`)}`;
    expect(await refusal(text)).toContain("t.csv, line 7: the row has 3 fields, but the header on line 1 has 2");
  });

  it("keeps a line that starts with #", async () => {
    expect((await read("tag,n\na,1\n#b,2\nc,3\n")).rows).toContainEqual(["#b", "2"]);
  });

  it.each([
    ["a short row", 'a,b\n"x\ny",1\n2\n', "line 4: the row has 1 field,"],
    ["an unclosed quote", 'a,b\n1,2\n3,"x\n4,5\n', "line 3: a quote opens and is never closed"],
    ["text after a quote", 'a,b\n1,"x"y\n', "line 2: text follows a closing quote"],
    ["a repeated header", "a,b\n1,2\na,b\n3,4\n", "line 3: the row repeats the header"],
    ["a value under no name", "a,b,\n1,2,3\n", "line 2: column 3 has a value, but no name"],
    ["names that differ in case", "a,A\n1,2\n", 'line 1: columns 1 and 2 are both named "A"'],
    ["a blank name", ",a\n1,2\n", "line 1: column 1 has no name"],
    ["the key's name", "a,_ROW\n1,2\n", "kept for the row key"],
    ["too many columns", Array.from({ length: 2001 }, (_, n) => `c${n}`).join(), "more than 2000 columns"],
    ["an endless line", "a".repeat(4_100_000), "line 1: the line is longer"],
    ["an empty file", "\n\n", "t.csv is empty"],
    ["a header alone", "a,b\n", "no rows"],
  ])("refuses %s", async (_, text, message) => {
    expect(await refusal(text)).toContain(message);
  });
});
