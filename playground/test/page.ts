// The playground, used as a person would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { fragmentOf } from "../src/link";
import {
  editorText,
  ORIGIN,
  openTab,
  SHADER,
  screenshot,
  typeAtEnd,
  visit,
  visitShader,
  waitForText,
} from "./support";

test("typing compiles, and an error is underlined until it is mended", async () => {
  const { page, faults } = await visit(ORIGIN + fragmentOf(SHADER));
  await waitForText(page, "#listing", "colour : COLOR -> location 0");
  await page.locator(".cm-line", { hasText: "return" }).click();
  await page.keyboard.press("Home");
  await page.keyboard.type("/* ééé */ wave += colur; ");
  await waitForText(page, "#messages", "did you mean 'colour'?");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "colur");
  await screenshot(page, "playground-error");

  for (const _ of "ur; ") {
    await page.keyboard.press("Backspace");
  }
  await page.keyboard.type("our; ");
  await waitForText(page, "#messages", "bytes of SPIR-V");
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  await openTab(page, "SPIR-V");
  await waitForText(page, "#listing", "OpFAdd");
  assert.deepEqual(faults, []);
});

test("a link carries the shader", async () => {
  const { page } = await visit(ORIGIN + fragmentOf(SHADER));
  await page.locator(".cm-line").last().click();
  await page.keyboard.type(" // 100% naïve & #1");
  await page.getByRole("button", { name: "Copy link" }).click();
  await waitForText(page, "#share", "Copied");
  const other = await visit(await page.evaluate(() => navigator.clipboard.readText()));
  await waitForText(other.page, ".cm-content", "} // 100% naïve & #1");
  await waitForText(other.page, "#listing", "colour : COLOR");
  assert.deepEqual(other.faults, []);
});

test("markup in a comment, a name or a message stays text", async () => {
  const markup = "<img/src=x/onerror=alert(1)>";
  const source = `// hlspv: -T ps_6_0 -Zi -fspv-entrypoint-name=${markup}
// </pre><script>alert(2)</script>
#warning ${markup}
float4 main() : SV_Target { return 1; }`;
  const { page, faults } = await visit(ORIGIN + fragmentOf(source));
  await waitForText(page, "#messages", markup);
  await waitForText(page, "#listing", markup);
  await openTab(page, "SPIR-V");
  await waitForText(page, "#listing", "<script>alert(2)</script>");
  await openTab(page, "Diagram");
  const diagram = page.frameLocator("#diagram");
  await diagram.locator("h2", { hasText: markup }).waitFor();
  assert.equal(await diagram.locator("img, script").count(), 0);
  assert.equal(await page.locator("body :is(img[src], script)").count(), 0);
  assert.deepEqual(faults, []);
});

test("Enter is a new line, even while a word could be completed", async () => {
  const { page } = await visitShader(SHADER);
  await typeAtEnd(page, "\nstruct In");
  await page.waitForTimeout(500);
  await page.keyboard.press("Enter");
  assert.match(await editorText(page), /\nstruct In\n\s*$/);

  await page.keyboard.press("Control+Home");
  await page.keyboard.press("End");
  await page.keyboard.type(" -E ps");
  await page.waitForTimeout(500);
  await page.keyboard.press("Enter");
  assert.match(await editorText(page), /^\/\/ hlspv: -T ps_6_0 -E ps\n\n/);
});

test("the stage and the entry are filled from the source, and edit its flags", async () => {
  const { page } = await visitShader(`struct Out { float4 p : SV_Position; };
float helper(float x) { return x; }
Out place(float4 p : POSITION) { Out o = { helper(1) * p }; return o; }
[numthreads(1, 1, 1)] void count() {}`);
  const [stage, entry] = [page.locator("#stage"), page.locator("#entry")];
  assert.deepEqual([await stage.inputValue(), await entry.inputValue()], ["vs", "place"]);
  assert.deepEqual(await entry.locator("option").allTextContents(), ["place", "count", "helper"]);
  await waitForText(page, "#listing", "vertex shader 'place'");
  assert.match((await page.textContent("#own option")) ?? "", /^place, /);

  await entry.selectOption("count");
  await waitForText(page, "#listing", "compute shader 'count'");
  assert.match(await editorText(page), /^\/\/ hlspv: -T cs_6_6 -E count\nstruct Out/);
});

test("a missing include is not found", async () => {
  const { page } = await visitShader(`#include "absent.h"\n${SHADER}`);
  assert.match(
    (await page.textContent("#messages")) ?? "",
    /absent\.h.* not found|not find.*absent\.h/,
  );
});

test("a compiler that cannot be loaded is an error, and the editor still works", async () => {
  const { page } = await visitShader(SHADER);
  await page.route("**/hlspv.wasm", (route) => route.abort());
  await page.reload();
  await waitForText(page, "#messages.failed", "could not be loaded");
  assert.equal(await editorText(page), SHADER);
});

test("members are completed, and a varying tells where it went", async () => {
  const { page, faults } = await visitShader(LESSONS[1].source);
  await page.locator(".cm-line", { hasText: "float4 under" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type(" decal.no");
  await waitForText(page, ".cm-tooltip-autocomplete", "normal");
  await page.locator(".cm-tooltip-autocomplete li", { hasText: "normal" }).click();
  await page.keyboard.type(".x += 1;");
  await waitForText(page, ".cm-content", "decal.normal.x += 1;");

  await page.locator(".cm-line", { hasText: "COLOR1" }).hover({ position: { x: 110, y: 8 } });
  await waitForText(page, ".hover", "location 2");
  assert.deepEqual(faults, []);
});
