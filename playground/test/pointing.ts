// Pointing at a line, and clicking a row: the right ones light up, and stay in view.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Locator, Page } from "playwright-core";
import {
  editorText,
  NARROW,
  openTab,
  pointAt,
  SHADER,
  visitShader,
  WIDE,
  waitForText,
} from "./support";

const MEMBERS = Array.from({ length: 60 }, (_, index) => `  float4 unused${index};`);
const LONG = `// hlspv: -T ps_6_0
cbuffer Frame {
  float gain;
${MEMBERS.join("\n")}
};
cbuffer Last { float bias; };
float4 main(float4 colour : COLOR) : SV_Target { return colour * gain + bias; }`;

async function litText(page: Page): Promise<string> {
  return (await page.locator("#listing .lit").allTextContents()).join("\n");
}

/** Whether neither its window nor any box that scrolls hides its middle. */
function isInView(part: Locator): Promise<boolean> {
  return part.evaluate((node) => {
    const { x, y, width, height } = node.getBoundingClientRect();
    return node.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });
}

test("a cbuffer's member lights in Reflection, and comes into view in the Diagram", async () => {
  const { page } = await visitShader(LONG);
  await openTab(page, "Reflection");
  await pointAt(page, "float gain");
  assert.match(await litText(page), /^\{\n"name": "gain",\n"offset": 0,[^}]*\},$/);

  await openTab(page, "Diagram");
  await page.locator(".cm-content").press("Control+End");
  await pointAt(page, "unused59");
  const lit = page.frameLocator("#diagram").locator(".lit", { hasText: "unused59" }).first();
  assert.ok(await isInView(lit));
});

test("while an error has moved the lines, each still has its own rows", async () => {
  const { page } = await visitShader(SHADER);
  await openTab(page, "IR");
  await page.locator(".cm-line", { hasText: "main" }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText("\n  wrong;");
  await waitForText(page, "#messages", "error");
  await pointAt(page, "sin(");
  assert.match(await litText(page), /Sin/);
  assert.doesNotMatch(await litText(page), /FMul/);
  await pointAt(page, "wrong");
  assert.equal(await litText(page), "");
  await page.locator("#listing > div", { hasText: "FMul" }).click();
  await waitForText(page, ".cm-activeLine", "return wave");
});

test("after #line, the right rows light and the right word is underlined", async () => {
  const { page } = await visitShader(SHADER.replace("\n", "\n#line 1\n"));
  for (const tab of ["AST", "IR", "SPIR-V"]) {
    await openTab(page, tab);
    await pointAt(page, "sin(");
    assert.match(await litText(page), /\bsin\b/i, tab);
  }
  await page.locator(".cm-line", { hasText: "sin(" }).click();
  await page.keyboard.press("End");
  await page.keyboard.insertText(" wave += colur;");
  await waitForText(page, "#messages", "error");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "colur");
});

for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`a clicked row stays in a ${size} window, and the editor takes the focus`, async () => {
    const { page } = await visitShader(LONG, viewport);
    // The picture takes its room from the listing when it arrives.
    await page.locator("#figures canvas").first().waitFor();
    await openTab(page, "SPIR-V");
    // The same line has rows near the top of the listing too.
    const row = page.locator("#listing > div", { hasText: "OpFAdd" });
    await row.click();
    await waitForText(page, ".cm-content:focus .cm-activeLine", "float4 main");
    assert.ok(await isInView(row), "the row");
    assert.ok(
      await page.evaluate(() => (document.querySelector(".cm-scroller")?.scrollTop ?? 0) > 0),
    );
  });
}

test("Enter on a part of the diagram goes to its line, and types nothing there", async () => {
  const { page } = await visitShader(SHADER);
  await openTab(page, "Diagram");
  await page.frameLocator("#diagram").locator(".item > [data-line]").first().press("Enter");
  await waitForText(page, ".cm-content:focus .cm-activeLine", "float4 main");
  assert.equal(await editorText(page), SHADER);
});
