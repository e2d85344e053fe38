// Nothing that a person typed is ever lost.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fragmentOf } from "../src/link";
import { editorText, ORIGIN, SHADER, typeAtEnd, visit, visitShader, waitForText } from "./support";

test("a shader outlasts a lesson, Back and a reload", async () => {
  const { page } = await visitShader(SHADER);
  await typeAtEnd(page, " // mine");
  await page.selectOption("#shaders", LESSONS[1].id);
  await waitForText(page, ".cm-content", "struct Decal");
  await page.goBack();
  await waitForText(page, ".cm-content", "// mine");

  await typeAtEnd(page, " too");
  await page.reload();
  await waitForText(page, ".cm-content", "// mine too");
  await page.goForward();
  await waitForText(page, ".cm-content", "struct Decal");
  await page.selectOption("#shaders", (await page.getAttribute("#own option", "value")) ?? "");
  assert.equal(await editorText(page), `${SHADER} // mine too`);
});

test("a reload that begins before the address is rewritten opens the latest text", async () => {
  const { page } = await visitShader(SHADER);
  await typeAtEnd(page, " // mine");
  await page.waitForURL(/mine$/);
  // What Chromium then reloads: the earlier address, without its state.
  await page.evaluate((earlier) => history.replaceState(null, "", earlier), fragmentOf(SHADER));
  await page.reload();
  await waitForText(page, "#messages", "SPIR-V");
  assert.equal(await editorText(page), `${SHADER} // mine`);

  await page.goto(ORIGIN + fragmentOf("// theirs"));
  await page.reload();
  await waitForText(page, ".cm-content", "// theirs");
});

test("a lesson keeps its edits, and resetting it can be undone", async () => {
  const { page } = await visit(ORIGIN);
  await typeAtEnd(page, "// tried");
  await page.getByRole("link", { name: "Next" }).click();
  await waitForText(page, "#lesson-title", LESSONS[1].title);
  await page.goto(ORIGIN);
  await page.selectOption("#shaders", LESSONS[0].id);
  await waitForText(page, ".cm-content", "// tried");
  await page.getByRole("button", { name: "Reset" }).click();
  assert.equal(await editorText(page), LESSONS[0].source);
  await page.locator(".cm-content").press("Control+z");
  await waitForText(page, ".cm-content", "// tried");
});

test("undoing just after loading changes nothing", async () => {
  const { page } = await visitShader(SHADER);
  await page.locator(".cm-content").press("Control+z");
  assert.equal(await editorText(page), SHADER);
});

test("someone's link opens beside a shader, not over it", async () => {
  const { page } = await visitShader(SHADER);
  await typeAtEnd(page, " // mine");
  await page.goto(ORIGIN + fragmentOf("// theirs"));
  await waitForText(page, ".cm-content", "// theirs");
  await typeAtEnd(page, " edited");
  await page.selectOption("#shaders", (await page.getAttribute("#own option", "value")) ?? "");
  assert.equal(await editorText(page), `${SHADER} // mine`);
});

test("two tabs of one lesson keep each other's typing", async () => {
  const { page } = await visit(ORIGIN);
  const other = await page.context().newPage();
  await other.goto(ORIGIN);
  await typeAtEnd(other, "// there");
  await waitForText(page, ".cm-content", "// there");
  await typeAtEnd(page, " and here");
  await waitForText(other, ".cm-content", "// there and here");
});

test("a browser that stores nothing says so, and the page still keeps the shader", async () => {
  const { page } = await visitShader(SHADER);
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await typeAtEnd(page, " // mine");
  await page.locator("#unsaved").waitFor();
  await page.selectOption("#shaders", LESSONS[0].id);
  await page.goBack();
  await waitForText(page, ".cm-content", "// mine");
});
