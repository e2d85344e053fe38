// The checker's tools in Node.js, with no browser and no worker.
import { load } from "hlspv";
import { Inspector } from "hlspv/editor";
import { commandLineOf, FILE_NAME } from "../../src/flags";
import type { Tools } from "../../src/judge/subject";

export const loadedTools = load().then((compiler): Tools => {
  const inspector = new Inspector(compiler);
  const guess = (source: string) => inspector.entries({ [FILE_NAME]: source });
  return {
    commandLineOf: (source) => commandLineOf(source, guess),
    inspect: (commandLine, files) => inspector.inspect(commandLine, files),
    run: async (words, files) => compiler.command(words, files),
  };
});
