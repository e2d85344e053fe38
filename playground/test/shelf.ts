// Text that was replaced can be had back, and the user's own shaders can be renamed and deleted.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { fragmentOf, shaderIn } from "../src/link";
import { editorText, ORIGIN, SHADER, typeAtEnd, visit, visitShader, waitForText } from "./support";

async function bringBack(page: Page, hasText: string): Promise<void> {
  await page.getByRole("button", { name: "Earlier texts" }).click();
  const text = page.locator("#earlier li", { hasText }).first();
  await text.getByRole("button", { name: "Bring it back" }).click();
  await waitForText(page, ".cm-content", hasText);
}

function ownTitles(page: Page): Promise<string[]> {
  return page.locator("#own option:not([value=''])").allTextContents();
}

test("text that an answer or Reset replaced can be had back after a reload", async () => {
  const { page } = await visit(ORIGIN);
  await typeAtEnd(page, "// first");
  await page.locator("#exercises summary", { hasText: "Answer" }).first().click();
  await page.getByRole("button", { name: "Put it in the editor" }).first().click();
  await typeAtEnd(page, "// second");
  await page.getByRole("button", { name: "Reset" }).click();
  await page.reload();
  await typeAtEnd(page, "// third");
  await bringBack(page, "// first");
  assert.equal(await editorText(page), `${LESSONS[0].source}// first`);
  await bringBack(page, "// second");
  await bringBack(page, "// third");
});

test("editing one's own link in a second tab leaves the shader as it was", async () => {
  const { page } = await visitShader(SHADER);
  await typeAtEnd(page, " // mine");
  const other = await page.context().newPage();
  await other.goto(ORIGIN + fragmentOf(`${SHADER} // mine`));
  await other.locator(".cm-content").fill("// gone");
  await page.reload();
  await waitForText(page, "#messages", /SPIR-V|error/);
  assert.equal(await editorText(page), `${SHADER} // mine`);
  assert.equal((await ownTitles(page)).length, 2);
});

test("text that another tab typed over can be had back after a reload", async () => {
  const { page } = await visit(ORIGIN);
  await typeAtEnd(page, "// mine");
  const other = await page.context().newPage();
  await other.goto(ORIGIN);
  await other.locator(".cm-content").fill("// gone");
  await typeAtEnd(other, " for good");
  await waitForText(page, ".cm-content", "// gone for good");
  await page.reload();
  await waitForText(page, "#show-earlier", "(1)");
  await bringBack(page, "// mine");
});

test("a browser that cannot store the old text asks before replacing it", async () => {
  const { page } = await visit(ORIGIN);
  await typeAtEnd(page, "// mine");
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  page.on("dialog", (dialog) => dialog.dismiss());
  await page.getByRole("button", { name: "Reset" }).click();
  assert.match(await editorText(page), /\/\/ mine$/);
});

test("a shader can be renamed, deleted, had back, and discarded for good", async () => {
  const { page } = await visitShader(SHADER);
  page.on("dialog", (dialog) => dialog.accept("<b>Waves</b>"));
  await page.getByRole("button", { name: "Rename" }).click();
  await page.reload();
  await waitForText(page, "#messages", "SPIR-V");
  assert.deepEqual(await ownTitles(page), ["<b>Waves</b>"]);

  await page.getByRole("button", { name: "Delete" }).click();
  await page.reload();
  await waitForText(page, "#lesson-title", LESSONS[0].title);
  assert.deepEqual(await ownTitles(page), []);
  await bringBack(page, "float4 wave");
  assert.deepEqual(await ownTitles(page), ["<b>Waves</b>"]);

  await page.getByRole("button", { name: "Delete" }).click();
  await page.getByRole("button", { name: "Earlier texts" }).click();
  await page.getByRole("button", { name: "Discard" }).click();
  assert.ok(await page.isHidden("#show-earlier"));
  assert.doesNotMatch(await page.evaluate(() => JSON.stringify(localStorage)), /wave/i);
});

test("a link that was cut short says so, also after a reload", async () => {
  const whole = fragmentOf(SHADER);
  const { page } = await visit(ORIGIN + whole.slice(0, whole.indexOf("return")));
  await waitForText(page, "#messages", "error");
  await page.reload();
  await page.getByText("This link was cut short").waitFor();
  assert.match(await editorText(page), /float4 wave/);
  await page.goto(ORIGIN + whole);
  await page.getByText("This link was cut short").waitFor({ state: "hidden" });
});

test("a cut is noticed wherever it falls, and what came before it is kept", () => {
  const source = "a = 1; // 100% naïve 🎨.";
  const whole = fragmentOf(source);
  assert.deepEqual(shaderIn(whole), { source, isCut: false });
  for (let end = "#shader".length; end < whole.length; end++) {
    const cut = shaderIn(whole.slice(0, end));
    assert.ok(cut?.isCut && source.startsWith(cut.source), whole.slice(0, end));
  }
});

test("the drafts and the links of release 0.2.0 still open", async () => {
  const { page } = await visit(`${ORIGIN}#shader=%2F%2F%20linked`);
  await waitForText(page, ".cm-content", "// linked");
  assert.equal(await page.getByText("This link was cut short").isVisible(), false);
  await page.evaluate(() => {
    localStorage.setItem("hlspv:own-1790000000000", "// my own");
    localStorage.setItem("hlspv:2-structs-and-super", "// my lesson");
  });
  await page.goto(`${ORIGIN}#lesson=2-structs-and-super`);
  await waitForText(page, ".cm-content", "// my lesson");
  await page.selectOption("#shaders", "own-1790000000000");
  assert.equal(await editorText(page), "// my own");
});
