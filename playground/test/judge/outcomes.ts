// What each exercise's answer quotes the compiler as saying, it does say.
import assert from "node:assert/strict";
import { test } from "node:test";
import { FILE_NAME } from "../../src/flags";
import { loadedTools } from "./tools";

function patternOf(line: string): RegExp {
  const literal = line.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  return new RegExp(`${literal.replace(/ +/g, " +")}(?!\\w)`);
}

for (const lesson of LESSONS) {
  test(`the exercises of "${lesson.title}" come out as stated`, async () => {
    const tools = await loadedTools;
    const compile = (source: string) =>
      tools.inspect(tools.commandLineOf(source), { [FILE_NAME]: source }) ?? assert.fail();
    assert.equal(compile(lesson.source).messages, "");
    assert.ok(lesson.exercises.length);
    for (const { source, outcome } of lesson.exercises) {
      const { messages, listings } = compile(source);
      const said = [messages, listings.mapping.text, listings.spirv.text].join("\n");
      for (const line of outcome) {
        assert.match(said, patternOf(line));
      }
    }
  });
}
