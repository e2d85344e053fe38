// The tabs: what lights up in them, and what can be taken away.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import {
  HLSPV,
  openTab,
  pointAt,
  SCRATCH,
  SHADER,
  typeAtEnd,
  visitShader,
  waitForText,
} from "./support";

const DECLARING = `// hlspv: -T ps_6_0
struct Input {
  float4 colour : COLOR;
};
cbuffer Frame {
  float gain;
  float bias;
};
float4 main(Input input) : SV_Target { return input.colour * gain + bias; }`;

async function saved(page: Page, name: string): Promise<Buffer> {
  const download = page.waitForEvent("download");
  await page.getByRole("button", { name }).click();
  const path = join(SCRATCH, (await download).suggestedFilename());
  await (await download).saveAs(path);
  return readFileSync(path);
}

test("each tab lights up what a source line became", async () => {
  const { page, faults } = await visitShader(SHADER);
  for (const [tab, line, lit, unlit] of [
    ["Mapping", "main", "location 0", "the device needs"],
    ["AST", "sin", "sin", "return"],
    ["IR", "sin", "Sin", "FMul"],
    ["SPIR-V", "return", "OpFMul", "OpExtInst"],
  ]) {
    await openTab(page, tab);
    await pointAt(page, line);
    await waitForText(page, ".lit", lit);
    assert.equal(await page.locator(".lit", { hasText: unlit }).count(), 0, tab);
  }
  assert.deepEqual(faults, []);
});

for (const [line, lit, unlit] of [
  ["float bias", /bias/, /gain/],
  ["COLOR", /colour|COLOR/, /Frame|SV_Target/],
] as const) {
  test(`the declaration "${line}" stays lit from tab to tab`, async () => {
    const { page } = await visitShader(DECLARING);
    await pointAt(page, line);
    for (const tab of ["AST", "IR", "SPIR-V", "Mapping"]) {
      await page.getByRole("tab", { name: tab, exact: true }).press("Enter");
      const rows = (await page.locator(".lit").allTextContents()).join("\n");
      assert.match(rows, lit, tab);
      assert.doesNotMatch(rows, unlit, tab);
    }
  });
}

test("the diagram is there each time, and a varying leads to its line", async () => {
  const { page, faults } = await visitShader(DECLARING);
  const steps = await page.evaluate(() => history.length);
  const varying = page.frameLocator("#diagram").locator(".port", { hasText: "COLOR" });
  for (const tab of ["Diagram", "AST", "Diagram"]) {
    await openTab(page, tab);
  }
  await varying.click();
  await waitForText(page, ".cm-activeLine", "float4 colour : COLOR");
  assert.ok(await varying.isVisible());
  assert.equal(await page.evaluate(() => history.length), steps);
  assert.deepEqual(faults, []);
});

test("the module, the source and each tab can be taken away", async () => {
  const { page } = await visitShader(SHADER);
  assert.equal((await saved(page, "Download the source")).toString(), SHADER);
  const native = (...flags: string[]) =>
    execFileSync(HLSPV, ["-T", "ps_6_0", "shader.hlsl", ...flags], { cwd: SCRATCH });
  assert.deepEqual(await saved(page, "Download pixel.spv"), native("-Fo", "-"));

  await openTab(page, "Reflection");
  const reflection = JSON.parse(native("--reflect", "-").toString());
  assert.deepEqual(JSON.parse((await saved(page, "Download tab")).toString()), reflection);
  await page.getByRole("button", { name: "Copy tab" }).click();
  await waitForText(page, "#copy", "Copied");
  assert.deepEqual(
    JSON.parse(await page.evaluate(() => navigator.clipboard.readText())),
    reflection,
  );
});

test("the files that flags name can be downloaded", async () => {
  const { page } = await visitShader(SHADER.replace("ps_6_0", "ps_6_0 -Fo a.spv --reflect a.json"));
  assert.equal(await page.locator("#files button").count(), 2);
  assert.equal((await saved(page, "Download a.spv")).readUint32LE(), 0x07230203);
  assert.equal(JSON.parse((await saved(page, "Download a.json")).toString()).version, 1);
});

test("a pipeline's mapping says which output feeds which input", async () => {
  const { page } = await visitShader(LESSONS[4].source);
  await waitForText(page, "#listing", "vertex.colour -> location 0 -> input.colour");
});

test("a tab cannot be copied or downloaded until something has compiled", async () => {
  const { page } = await visitShader(SHADER.slice(0, -1));
  const areDisabled = () => Promise.all([page.isDisabled("#copy"), page.isDisabled("#save")]);
  for (const tab of ["Diagram", "SPIR-V"]) {
    await openTab(page, tab);
    assert.deepEqual(await areDisabled(), [true, true], tab);
  }
  await typeAtEnd(page, "}");
  await waitForText(page, "#messages", "bytes of SPIR-V");
  assert.deepEqual(await areDisabled(), [false, false]);
});
