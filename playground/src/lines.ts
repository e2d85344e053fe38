// Finds a line of the editor, when the compiler's numbers are not the editor's: the shader has
// been edited since it last compiled, or `#line` has renumbered it. Lines count from 1.
import type { Diagnostic } from "hlspv";
import { FILE_NAME } from "./flags";

/** Where each text is that stands on one line alone. */
function uniqueLines(lines: string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [index, text] of lines.entries()) {
    places.set(text, places.has(text) ? 0 : index + 1);
  }
  return places;
}

/** The number that a line of one version has in another, or zero if it is gone or in doubt. */
export function sameLine(line: number, from: string, to: string): number {
  if (from === to) {
    return line;
  }
  const [old, now] = [from.split("\n"), to.split("\n")];
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  while (head < shorter && old[head] === now[head]) {
    head++;
  }
  let tail = 0;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) {
    tail++;
  }
  const isOnlyEdit = old.length === now.length && head + tail + 1 === old.length;
  if (line <= head || isOnlyEdit) {
    return line;
  }
  if (line > old.length - tail) {
    return line + now.length - old.length;
  }
  const text = old[line - 1];
  return (uniqueLines(old).get(text) && uniqueLines(now).get(text)) || 0;
}

const DIRECTIVE = /^\s*#\s*(?:line\s+)?(\d+)(?:\s+"([^"]*)")?/;

/** The editor's lines, by the `path:line` that a message would give for each. */
function linesByPlace(lines: string[]): Map<string, number[]> {
  const places = new Map<string, number[]>();
  let [path, number] = [FILE_NAME, 1];
  for (const [index, text] of lines.entries()) {
    const place = `${path}:${number++}`;
    places.set(place, (places.get(place) ?? []).concat(index + 1));
    const directive = text.match(DIRECTIVE);
    if (directive) {
      [path, number] = [directive[2] ?? path, Number(directive[1])];
    }
  }
  return places;
}

/**
 * Undoes `#line` in the diagnostics. Two lines can then have one number, and the one that is meant
 * is the one that the messages quote.
 */
export function asWritten(all: Diagnostic[], source: string, messages: string): Diagnostic[] {
  const lines = source.split("\n");
  const places = linesByPlace(lines);
  const isQuoted = (line: number) => {
    const text = lines[line - 1].trim();
    return text.length > 1 && messages.includes(text);
  };
  return all.map((diagnostic) => {
    const candidates = places.get(`${diagnostic.path}:${diagnostic.line}`) ?? [];
    const line = candidates.findLast(isQuoted) ?? candidates.at(-1);
    return line ? { ...diagnostic, path: FILE_NAME, line } : diagnostic;
  });
}
