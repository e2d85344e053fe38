// The page by keyboard alone, on a phone, in the dark, and as an accessibility checker sees it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import type axe from "axe-core";
import type { Frame, Page } from "playwright-core";
import { lessonFragment } from "../src/link";
import {
  NARROW,
  ORIGIN,
  openTab,
  overflowsSideways,
  SHADER,
  screenshot,
  visit,
  visitShader,
  WIDE,
  waitForText,
} from "./support";

const AXE = readFileSync("node_modules/axe-core/axe.min.js", "utf8");

async function seriousFaults(page: Page): Promise<string[]> {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() =>
    (window as unknown as { axe: typeof axe }).axe.run({ iframes: false }),
  );
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

test("the keyboard reaches each tab, and each row leads to its line", async () => {
  const { page } = await visitShader(SHADER);
  const press = async (...keys: string[]) => {
    for (const key of keys) {
      await page.keyboard.press(key);
    }
  };
  await page.getByText("Picture", { exact: true }).click();
  await page.locator(".cm-content").focus();
  await press("Tab", "Tab", "Tab", "ArrowRight", "ArrowRight", "ArrowRight");
  await waitForText(page, "[role=tab][aria-selected=true]:focus", "IR");
  await press("Tab", "End", "ArrowUp", "ArrowUp");
  await waitForText(page, "#listing :focus", "FMul");
  await press("Enter");
  await waitForText(page, ".cm-activeLine", "return wave");
});

test("the flags and the earlier texts fit a phone, light and dark", async () => {
  const { page } = await visit(ORIGIN + lessonFragment(LESSONS[4].id), NARROW);
  await waitForText(page, "#messages", "SPIR-V");
  await page.getByRole("button", { name: "Flags" }).click();
  await page.getByLabel("Invert y").check();
  await page.getByRole("button", { name: "Reset" }).click();
  assert.equal(await overflowsSideways(page), false);
  assert.deepEqual(await seriousFaults(page), []);
  await page.getByRole("button", { name: "Earlier texts" }).press("Enter");
  await page.emulateMedia({ colorScheme: "dark" });
  assert.deepEqual(await seriousFaults(page), []);
});

for (const [size, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`every lesson fits a ${size} window, light and dark`, async () => {
    const { page, faults } = await visit(ORIGIN, viewport);
    await waitForText(page, "#messages", "SPIR-V");
    for (const [index, lesson] of LESSONS.entries()) {
      await page.selectOption("#shaders", lesson.id);
      await openTab(page, index % 2 ? "Mapping" : "Diagram");
      await page.locator("#picture[aria-busy=false]").waitFor();
      assert.equal(await overflowsSideways(page), false, lesson.title);
      assert.equal(await overflowsSideways(page.frames()[1] as Frame), false, lesson.title);
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        if (process.env.SCREENSHOTS) {
          await screenshot(page, `lesson-${index + 1}-${size}-${colorScheme}`, true);
        }
        // The checker is slow, and the last two lessons have every kind of part.
        if (process.env.SCREENSHOTS || index >= LESSONS.length - 2) {
          assert.deepEqual(await seriousFaults(page), [], `${lesson.title}, ${colorScheme}`);
        }
      }
    }
    assert.deepEqual(faults, []);
  });
}

test("axe is content with every part of the Picture pane, light and dark", async () => {
  const { page } = await visitShader(`// hlspv: -T cs_6_0
float gain; bool isOn; float2x2 turn; Texture2D albedo; SamplerState smooth;
Buffer<float> given; RWBuffer<float> sums; RWTexture2D<float4> image;
[numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
  image[id] = albedo.SampleLevel(smooth, mul(id / 192.0, turn), 0) * gain * isOn;
  if (all(id == 0)) { sums[0] = given[0]; printf("once"); }
}`);
  await page.getByLabel("Trace").fill("0,0");
  await page.locator(".cm-line[data-values]").first().waitFor();
  await page.$$eval("#picture details", (parts) => {
    for (const part of parts) {
      part.setAttribute("open", "");
    }
  });
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual(await seriousFaults(page), [], colorScheme);
  }
  if (process.env.SCREENSHOTS) {
    await screenshot(page, "picture-pane");
  }
});
