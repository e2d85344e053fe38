// Each edit takes any shader that meets its goal, and gives each other one the hint that fits it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { judgeEdit } from "../../src/judge/edit";
import { ANSWERS, type Changes } from "./answers";
import { loadedTools } from "./tools";

function changed(source: string, changes: Changes): string {
  return changes.reduce((text, [old, fresh]) => {
    assert.notEqual(text.replace(old, fresh), text, `the lesson's shader lacks ${old}`);
    return text.replace(old, fresh);
  }, source);
}

for (const lesson of LESSONS) {
  for (const edit of lesson.exercises.filter((exercise) => exercise.kind === "edit")) {
    test(`the edit ${edit.goal} is judged by its meaning`, async () => {
      const tools = await loadedTools;
      const { right, wrong } = ANSWERS[edit.goal];
      assert.ok(right.length >= 3 && wrong.length >= 3);
      const misjudged: string[] = [];
      const expect = async (source: string, hint: string) => {
        const { isRight, words } = await judgeEdit(tools, lesson, edit, source);
        if (isRight !== (hint === "Right") || !words.includes(hint)) {
          misjudged.push(`expected "${hint}", got "${words}" for\n${source}`);
        }
      };
      await expect(edit.source, "Right");
      await expect(lesson.source, "Not yet");
      await expect(`${edit.source} }`, "Not yet");
      for (const changes of right) {
        await expect(changed(lesson.source, changes), "Right");
      }
      for (const [hint, ...changes] of wrong) {
        await expect(changed(lesson.source, changes), hint);
      }
      assert.equal(misjudged.join("\n"), "");
    });
  }
}
