// The exercises on the page: verdicts, progress, and the way from one lesson to the next.
// test/judge/ has the answers to each exercise.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import { lessonFragment } from "../src/link";
import { NARROW, ORIGIN, typeAtEnd, visit, WIDE, waitForText } from "./support";

async function visitLesson(number: number, viewport = WIDE) {
  const visited = await visit(ORIGIN + lessonFragment(LESSONS[number - 1].id), viewport);
  await waitForText(visited.page, "#messages", "SPIR-V");
  return { ...visited, forms: await visited.page.locator("#exercises form").all() };
}

/** Presses Check, and returns the verdict. */
async function check(form: Locator): Promise<string> {
  await form.getByRole("button", { name: "Check" }).click();
  return form.locator("output.right, output.wrong").innerText();
}

async function predict(form: Locator, guess: string): Promise<string> {
  await form.getByRole("textbox").fill(guess);
  return check(form);
}

async function edit(page: Page, form: Locator, source: string): Promise<string> {
  await page.locator(".cm-content").fill(source);
  return check(form);
}

function isInView(page: Page, selector: string): Promise<boolean> {
  return page.locator(selector).evaluate((target) => {
    const { top, bottom } = target.getBoundingClientRect();
    return top >= 0 && bottom <= window.innerHeight;
  });
}

test("a prediction may be in words, and a wrong one gets its own hint", async () => {
  const { forms } = await visitLesson(1);
  assert.match(await predict(forms[0], "location 0"), /^Right/);
  assert.match(await predict(forms[0], "7"), /only a label/);
});

test("an edit is right in any form that does what was asked", async () => {
  const { page, forms, faults } = await visitLesson(11);
  const source = LESSONS[10].source.replace("return output", "output.position.y *= -1; $&");
  assert.match(await edit(page, forms[3], source), /^Right/);
  assert.deepEqual(faults, []);
});

test("an edit that breaks the values, or never ends, gets a hint", async () => {
  const { page, forms } = await visitLesson(1);
  const solution = LESSONS[0].exercises[1].source;
  const crossed = solution.replace("position, instance, uv }", "position, uv, instance }");
  assert.match(await edit(page, forms[1], crossed), /initializer/);
  const endless = solution.replace("return", "while (instance < 9) output.uv += 1; return");
  assert.match(await edit(page, forms[1], endless), /stops when it is run/);
});

test("a verdict goes when its answer or its shader changes", async () => {
  const { page, forms } = await visitLesson(1);
  await predict(forms[0], "0");
  await edit(page, forms[1], LESSONS[0].exercises[1].source);
  await typeAtEnd(page, " ");
  assert.equal(await forms[1].locator("output").textContent(), "");
  assert.match(await forms[0].locator("output").innerText(), /^Right/);
  await forms[0].getByRole("textbox").fill("5");
  assert.equal(await forms[0].locator("output").textContent(), "");
});

for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`progress, answers and the place outlast a visit, in a ${size} window`, async () => {
    const { page, forms } = await visitLesson(8, viewport);
    const chosen = page.locator("#shaders option:checked");
    await predict(forms[0], "13");
    assert.match(await chosen.innerText(), /1 of 2/);
    await edit(page, forms[1], LESSONS[7].exercises[1].source);
    await page.locator("#next").scrollIntoViewIfNeeded();
    await page.evaluate(() => new Promise(requestAnimationFrame));

    for (const comeBack of [() => page.reload(), () => page.goto(ORIGIN)]) {
      await comeBack();
      await waitForText(page, "#messages", "SPIR-V");
      assert.match(await chosen.innerText(), /^8\. .*done/);
      assert.equal(await forms[0].getByRole("textbox").inputValue(), "13");
      assert.match(await forms[1].locator("h3").innerText(), /solved/);
      assert.ok(await isInView(page, "#next"));
    }
  });

  test(`Next leads to a title, and no listing is cut off, in a ${size} window`, async () => {
    const { page } = await visitLesson(7, viewport);
    await page.locator("#next").click();
    await waitForText(page, "#lesson-title", "8.");
    assert.ok(await isInView(page, "#lesson-title"));
    await page.locator("#lesson-text summary").click();
    const widths = await page
      .locator("#lesson pre")
      .evaluateAll((all) => all.map((listing) => listing.scrollWidth - listing.clientWidth));
    assert.equal(Math.max(...widths), 0);
  });
}

test("a lesson asks one thing at a time", () => {
  const captured = (source: string) => source.match(/\d:[\w$]+/g);
  assert.deepEqual(captured(LESSONS[6].exercises[0].source), captured(LESSONS[6].source));
  for (const { title, text } of LESSONS) {
    assert.ok(!(text.includes("<ol>") && text.includes("(rule 1)")), `${title} has two rules 1`);
  }
});
