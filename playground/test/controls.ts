// The controls above the editor: entries, the shader model, flags and linking.
import assert from "node:assert/strict";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { editorText, visitShader, waitForText } from "./support";

const PAIR = `struct VIn { float4 p : POSITION; };
struct VOut { float4 p : SV_Position; float shade : SHADE; };
float twice(float x) { return 2 * x; }
void VSMain(in VIn i, out VOut o) { o.p = i.p; o.shade = twice(i.p.x); }
float4 PSMain(float shade : SHADE) : SV_Target { return shade; }
[numthreads(1, 1, 1)] void count() {}`;

function entries(page: Page): Promise<string[]> {
  return page.locator("#entry option").allTextContents();
}

async function comment(page: Page): Promise<string> {
  return (await editorText(page)).split("\n")[0];
}

test("a vertex shader that writes no position is found, and compiled", async () => {
  const { page } = await visitShader(`struct Point { float3 place : PLACE; };
float3 lift(float3 place) { return place + 1; }
void feed(in Point i, out Point o) { o.place = lift(i.place); }`);
  assert.deepEqual(await entries(page), ["feed", "lift"]);
  await waitForText(page, "#listing", "vertex shader 'feed'");
});

test("the arrow keys walk every function, whose order stays", async () => {
  const { page } = await visitShader(PAIR);
  const order = ["VSMain", "PSMain", "count", "twice"];
  for (const [entry, stage] of [
    ["PSMain", "ps"],
    ["count", "cs"],
    ["twice", "cs"],
  ]) {
    await page.locator("#entry").press("ArrowDown");
    await page.waitForURL(new RegExp(`${stage}_6_6%20-E%20${entry}`));
    assert.deepEqual(await entries(page), order);
  }
});

test("a comment's flags join the stage and the entry, which can still be chosen", async () => {
  // Before 2021, ?: takes a vector for its condition.
  const { page } = await visitShader(`// hlspv: -HV 2018 -D TINTS
${PAIR}
#ifdef TINTS
float4 tint(float4 c : COLOR) : SV_Target { return c > 0 ? c : 1; }
#endif`);
  await waitForText(page, "#listing", "vertex shader 'VSMain'");
  assert.ok(await page.isEnabled("#stage"));
  await page.selectOption("#entry", "tint");
  await waitForText(page, "#listing", "pixel shader 'tint'");
  assert.equal(await comment(page), "// hlspv: -T ps_6_6 -E tint -HV 2018 -D TINTS");
});

test("a comment with only a profile, or only an entry, gets the other", async () => {
  for (const flags of ["-T ps_6_0", "-E PSMain"]) {
    const { page } = await visitShader(`// hlspv: ${flags}\n${PAIR}`);
    await waitForText(page, "#listing", "pixel shader 'PSMain'");
  }
});

test("the model and the flags are controls, which show the comment and edit it", async () => {
  const { page, faults } = await visitShader(
    `// hlspv: -T vs_6_2 -E VSMain -Zpr -HV 2018 -D "A=1 + 2"\n${PAIR}`,
  );
  await page.getByRole("button", { name: "Flags" }).click();
  assert.equal(await page.inputValue("#model"), "6_2");
  assert.equal(await page.getByLabel("Language").inputValue(), "2018");
  assert.equal(await page.getByLabel("Other flags").inputValue(), '-D "A=1 + 2"');

  await page.selectOption("#model", "6_4");
  await page.getByLabel("Language").selectOption("default");
  await page.locator("#flags").getByLabel("Target").selectOption("vulkan1.2");
  await page.getByLabel("Row-major matrices").uncheck();
  await page.getByLabel("Invert y").check();
  await page.getByLabel("Other flags").fill("-Fo a.spv");
  await page.keyboard.press("Enter");
  await waitForText(page, "#files", "a.spv");
  assert.equal(
    await comment(page),
    "// hlspv: -T vs_6_4 -E VSMain -fspv-target-env=vulkan1.2 -fvk-invert-y -Fo a.spv",
  );
  assert.deepEqual(faults, []);
});

test("flags that are being typed outlast a compilation", async () => {
  const { page } = await visitShader(PAIR);
  // Both happen in one task, so the compilation that the click asks for comes after the typing.
  await page.locator("#other-flags").evaluate((field: HTMLInputElement) => {
    document.getElementById("link")?.click();
    field.value = "-D HALF_DONE";
    field.dispatchEvent(new Event("input"));
  });
  await waitForText(page, "#listing", "o.shade -> location 0 -> shade");
  assert.equal(await page.inputValue("#other-flags"), "-D HALF_DONE");
});

test("stages are linked and parted with controls, and keep their flags", async () => {
  const { page } = await visitShader(`// hlspv: -Zpr\n${PAIR}
float4 white() : SV_Target { return 1; }`);
  await page.getByLabel("Link stages").check();
  await waitForText(page, "#listing", "o.shade -> location 0 -> shade");
  await page.locator("#pipeline").getByLabel("pixel").selectOption("white");
  await waitForText(page, "#listing", "pixel shader 'white'");
  await page.getByLabel("Link stages").uncheck();
  assert.equal(await comment(page), "// hlspv: -T vs_6_6 -E VSMain -Zpr");
});
