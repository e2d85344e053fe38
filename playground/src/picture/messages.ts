// Reads what `hlspv run` and `hlspv test` print: faults, the lines of a trace, and buffers.
import type { Diagnostic } from "hlspv";
import { FILE_NAME } from "../flags";

/** A value that a line gave a variable, such as `p = (6, 8)`. */
export interface Step {
  line: number;
  text: string;
}

export interface Table {
  name: string;
  /** How many elements there are, of which `rows` has the first. */
  length: number;
  rows: unknown[];
}

const MOST_ROWS = 256;
const MOST_STEPS = 2000;
const MOST_LINES = 200;
/** One of the compiler's, with its excerpt and its notes. */
const WARNING = /^.*\bwarning: .*\[-W.*\]\n(?:(?: .*|\S+:\d+:\d+: note: .*)\n)*/gm;
const DIAGNOSTIC = /^(?:(\S+?):(\d+):(\d+):| ) (error|note|help|left|right): +(.*)$/gm;
const STEP = /^([^\s:]+\.h(?:lsl)?):(\d+): (?:.* \/\/ )?(.* = .*)\n/gm;

/** Takes the trace out of the text, and the compiler's warnings, which the page shows elsewhere. */
export function splitTrace(text: string): { trace: Step[]; rest: string } {
  const trace: Step[] = [];
  const rest = text.replace(WARNING, "").replace(STEP, (_, path, line, value) => {
    if (path === FILE_NAME && trace.length < MOST_STEPS) {
      trace.push({ line: Number(line), text: value });
    }
    return "";
  });
  return { trace, rest };
}

/** A `printf` in a pixel shader prints thousands of lines. A fault comes last, so the end stays. */
export function abridged(text: string): string {
  const lines = text.trimEnd().split("\n");
  if (lines.length > MOST_LINES) {
    const count = lines.length - MOST_LINES;
    lines.splice(MOST_LINES / 2, count, `... ${count} more lines ...`);
  }
  return lines.join("\n");
}

/** A fault that several reports have counts once. The sides of a failed check become its help. */
export function diagnosticsOf(reports: string[]): Diagnostic[] {
  const faults = reports.flatMap((report) => report.split(/^(?=\S+ error: )/m));
  const text = [...new Map(faults.map((fault) => [fault.split("\n")[0], fault])).values()].join(
    "\n",
  );
  return Array.from(text.matchAll(DIAGNOSTIC), ([, path, line, column, word, message]) => ({
    severity: word === "error" || word === "note" ? word : "help",
    message: word === "left" || word === "right" ? `${word}: ${message}` : message,
    path,
    line: Number(line ?? 0),
    column: Number(column ?? 0),
    endColumn: Number(column ?? 0),
    group: undefined,
    fix: undefined,
  }));
}

/** The object of `--json` comes last, after whatever a flag such as `--reflect -` printed. */
export function tablesOf(printed: string): Table[] {
  const object = printed.slice(printed.lastIndexOf("\n{") + 1);
  // As text, an integer of 64 bits keeps all its digits, and a zero its sign.
  const exact = object.replace(/"(?:\\.|[^"\\])*"|-?\d[\d.e+-]*/g, (token) =>
    token.startsWith('"') ? token : `"${token}"`,
  );
  return Object.entries<unknown[]>(JSON.parse(exact)).map(([name, rows]) => ({
    name,
    length: rows.length,
    rows: rows.slice(0, MOST_ROWS),
  }));
}
