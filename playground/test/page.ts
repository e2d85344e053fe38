// The playground, used as a person would use it.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { fragmentOf } from "../src/link";
import { NARROW, ORIGIN, overflowsSideways, screenshot, visit, WIDE } from "./support";

const SHADER = `// hlspv: -T ps_6_0
float4 main(float4 colour : COLOR) : SV_Target {
  float4 wave = sin(colour);
  return wave * colour;
}`;

function waitForText(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  return page.locator(selector, { hasText }).first().waitFor();
}

function openTab(page: Page, name: string): Promise<void> {
  return page.getByRole("tab", { name, exact: true }).click();
}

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

test("each tab lights up what a source line became", async () => {
  const { page, faults } = await visit(ORIGIN + fragmentOf(SHADER));
  for (const [tab, line, lit, unlit] of [
    ["Mapping", "main", "location 0", "the device needs"],
    ["AST", "sin", "sin", "return"],
    ["IR", "sin", "Sin", "FMul"],
    ["SPIR-V", "return", "OpFMul", "OpExtInst"],
  ]) {
    await openTab(page, tab);
    await page.locator(".cm-line", { hasText: line }).hover();
    await waitForText(page, ".lit", lit);
    assert.equal(await page.locator(".lit", { hasText: unlit }).count(), 0, tab);
  }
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

  const cut = await visit(`${ORIGIN}#shader=float%2`);
  await waitForText(cut.page, ".cm-content", "damaged");
  assert.deepEqual([...other.faults, ...cut.faults], []);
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

test("every lesson compiles", async () => {
  const { page, faults } = await visit(ORIGIN);
  assert.ok(LESSONS.length >= 8);
  for (const { title, source } of LESSONS) {
    await page.selectOption("#lessons", { label: title });
    await page.waitForFunction(
      (fragment) => decodeURIComponent(location.hash) === `#shader=${fragment}`,
      source,
    );
    assert.match((await page.textContent("#messages")) ?? "", /^\d+ bytes of SPIR-V/, title);
  }
  assert.deepEqual(faults, []);
});

for (const [name, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`it fits a ${name} window`, async () => {
    const { page } = await visit(ORIGIN + fragmentOf(LESSONS[1].source), viewport);
    await waitForText(page, "#listing", "$super");
    await page.locator(".cm-line", { hasText: "COLOR0" }).hover();
    await screenshot(page, `playground-${name}`);
    assert.equal(await overflowsSideways(page), false);
  });
}
