// Every exercise's stated outcome is what the compiler does, and the page judges by it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { load } from "hlspv";
import { Inspector } from "hlspv/editor";
import { compiledAnswer, statedAnswer, unmet } from "../src/exercise";
import { commandLineOf, FILE_NAME } from "../src/flags";
import { ORIGIN, visit, waitForText } from "./support";

for (const lesson of LESSONS) {
  test(`the exercises of "${lesson.title}" come out as stated`, async () => {
    const inspector = new Inspector(await load());
    const compile = (source: string) => {
      const files = { [FILE_NAME]: source };
      const line = commandLineOf(source, () => inspector.entries(files));
      return inspector.inspect(line, files);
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
