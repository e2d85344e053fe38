// Trims a command's words, and writes them out for a shell.
import { FILE_NAME } from "../flags";
import type { Command } from "./jobs";

/** The words without these flags, and without their values. */
export function withoutFlags(words: string[], names: string[]): string[] {
  const isJoined = (word: string) =>
    names.some((name) => word.startsWith(name.length === 2 ? name : `${name}=`));
  return words.filter(
    (word, at) => !names.includes(word) && !isJoined(word) && !names.includes(words[at - 1]),
  );
}

function quoted(word: string): string {
  return /^[\w@=,./:+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

function writing(name: string, content: string | Uint8Array): string {
  if (typeof content === "string") {
    return `echo ${quoted(content)} > ${quoted(name)}`;
  }
  const escapes = Array.from(content, (byte) => `\\${byte.toString(8)}`);
  return `printf '${escapes.join("")}' > ${quoted(name)}`;
}

/** For a POSIX shell. It first writes each file, but for the shader and the user's textures. */
export function scriptOf({ words, files }: Command): string {
  const before = Object.entries(files).flatMap(([name, content]) =>
    name === FILE_NAME || (typeof content === "object" && "width" in content)
      ? []
      : [writing(name, content)],
  );
  return [...before, ["hlspv", ...words].map(quoted).join(" ")].join("\n");
}
