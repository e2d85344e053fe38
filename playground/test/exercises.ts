// Every exercise's stated outcome is what the compiler does, and the page judges by it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Compiler, FILE_NAME } from "../src/compiler";
import { compiledAnswer, statedAnswer, unmet } from "../src/exercise";
import { commandLineOf } from "../src/flags";
import { ORIGIN, SITE, visit, waitForText } from "./support";

for (const lesson of LESSONS) {
  test(`the exercises of "${lesson.title}" come out as stated`, async () => {
    const compiler = await Compiler.load(readFileSync(join(SITE, "hlspv.wasm")));
    const compile = (source: string) => {
      const files = { [FILE_NAME]: Buffer.from(source) };
      const line = commandLineOf(source, () => compiler.guessEntries(files));
      return compiler.compile(line, files);
    };
    const start = compile(lesson.source);
    assert.equal(start.messages, "");
    assert.ok(lesson.exercises.length);

    for (const exercise of lesson.exercises) {
      const result = compile(exercise.source);
      assert.deepEqual(unmet(exercise, result), [], result.messages + result.listings.mapping.text);
      if (exercise.kind === "edit") {
        assert.notDeepEqual(unmet(exercise, start), [], "it is solved before it is begun");
      } else {
        assert.equal(compiledAnswer(exercise, result) ?? "none", statedAnswer(exercise));
      }
    }
  });
}

test("a prediction and an edit are checked by compiling", async () => {
  const { page, faults } = await visit(ORIGIN);
  await waitForText(page, "#messages", "SPIR-V");
  const [prediction, edit] = await page.locator("#exercises form").all();
  for (const [guess, verdict] of [
    ["7", ".wrong"],
    ["0", ".right"],
  ]) {
    await prediction.getByRole("textbox").fill(guess);
    await page.keyboard.press("Enter");
    await prediction.locator(verdict).waitFor();
  }

  await edit.getByRole("button", { name: "Check" }).click();
  await edit.locator(".wrong", { hasText: "location 0" }).waitFor();
  await page.locator(".cm-content").fill(LESSONS[0].exercises[1].source);
  await edit.getByRole("button", { name: "Check" }).click();
  await edit.locator(".right").waitFor();
  assert.deepEqual(faults, []);
});
