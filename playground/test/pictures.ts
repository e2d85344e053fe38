// The Picture pane in a browser: its pixels, its controls, its traces and its faults.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import type { Page } from "playwright-core";
import { lessonFragment } from "../src/link";
import { goalSource, sceneOf } from "../src/picture/scene";
import { checkEveryPicture, checkPixels, PNG, runNatively, settle, shownPixels } from "./pixels";
import {
  editorText,
  NARROW,
  ORIGIN,
  overflowsSideways,
  ROOT,
  screenshot,
  typeAtEnd,
  visit,
  visitShader,
  waitForText,
} from "./support";

const TINTED = `// hlspv: -T ps_6_0
cbuffer Material { float gain; float2 tint; bool isOpaque; };
Texture2D albedo;
SamplerState smooth;
float4 main(float4 position : SV_Position, float2 uv : TEXCOORD) : SV_Target {
  float2 twice = floor(position.xy) * 2;
  return albedo.Sample(smooth, uv) * float4(gain, tint, isOpaque);
}`;

async function replaceSource(page: Page, source: string): Promise<void> {
  await page.locator(".cm-content").focus();
  await page.keyboard.press("Control+A");
  await page.keyboard.insertText(source);
}

async function firstPixel(page: Page): Promise<number[]> {
  await settle(page);
  return [...(await shownPixels(page))[0].subarray(0, 4)];
}

test("each picture has the pixels of hlspv run", async () => {
  const { page, faults } = await visit(ORIGIN);
  await waitForText(page, "#messages", "SPIR-V");
  await checkEveryPicture(page);
  assert.deepEqual(faults, []);
});

test("the README's pictures are those of its commands", () => {
  const readme = readFileSync(join(ROOT, "README.md"), "utf8");
  const [, source, commands] =
    readme.match(/```hlsl pair.hlsl\n(.*?)```\s+```console\n(.*?)```/s) ?? [];
  const folder = runNatively(commands.replace(/^\$ /gm, ""), { "pair.hlsl": source });
  for (const name of ["apart.png", "linked.png"]) {
    const [made, kept] = [folder, join(ROOT, "docs/images")].map((place) =>
      PNG.read(readFileSync(join(place, name))),
    );
    assert.ok(made.data.equals(kept.data), name);
  }
});

test("a lesson's picture turns right as its shader is mended", async () => {
  const lesson = LESSONS[8];
  const goal = sceneOf(lesson.text)?.beside;
  assert.ok(typeof goal === "object");
  const { page } = await visit(ORIGIN + lessonFragment(lesson.id));
  await waitForText(page, "#verdict", "The pictures differ");
  await replaceSource(page, `${lesson.source} oops`);
  await waitForText(page, "#verdict", "does not compile. This is from an earlier version");
  assert.equal(await page.locator("canvas").count(), 2);
  await replaceSource(page, goalSource(lesson.source, goal));
  await waitForText(page, "#verdict", "The pictures are the same");
});

test("uniforms, a sampler and the user's own texture change the picture", async () => {
  const { page, faults } = await visitShader(TINTED);
  const data = Buffer.from([200, 100, 40, 255, 0, 0, 0, 255]);
  const buffer = PNG.write({ width: 2, height: 1, data });
  const choose = (bytes: Buffer) =>
    page
      .getByLabel("albedo")
      .setInputFiles({ name: "a.png", mimeType: "image/png", buffer: bytes });
  await page.getByText("Inputs", { exact: true }).click();
  await page.getByLabel("smooth").selectOption("nearest,clamp");
  const pattern = await firstPixel(page);

  await choose(Buffer.from("no picture"));
  await waitForText(page, "#fields", "This file is no picture");
  await choose(buffer);
  await page.getByRole("button", { name: "Use the test pattern" }).waitFor();
  assert.deepEqual(await firstPixel(page), [200, 100, 40, 255]);
  await page.getByLabel("gain, as a slider").fill("0.5");
  await page.getByLabel("tint 1").fill("2");
  await page.getByLabel("isOpaque").uncheck();
  assert.deepEqual(await firstPixel(page), [100, 100, 80, 0]);
  await checkPixels(page, { "shader.hlsl": TINTED, "albedo.in.png": buffer });

  await typeAtEnd(page, " // Kept.");
  assert.deepEqual(await firstPixel(page), [100, 100, 80, 0]);
  await page.getByRole("button", { name: "Use the test pattern" }).click();
  assert.equal((await firstPixel(page))[1], pattern[1]);
  assert.deepEqual(faults, []);
});

test("a click on a pixel shows its values beside the source, on a phone too", async () => {
  const { page } = await visitShader(TINTED, NARROW);
  await settle(page);
  const { width = 0 } = (await page.locator("canvas").boundingBox()) ?? {};
  await page.locator("canvas").click({ position: { x: width / 4, y: width / 2 } });
  const [x, y] = (await page.getByLabel("Trace").inputValue()).split(",").map(Number);
  assert.ok(Math.abs(x - 48) <= 1 && Math.abs(y - 96) <= 1, `${x},${y}`);
  const valuesOf = (text: string) => page.locator(`.cm-line[data-values="${text}"]`);
  assert.match(await valuesOf(`twice = (${2 * x}, ${2 * y})`).innerText(), /float2 twice =/);
  assert.equal(await editorText(page), TINTED);

  await page.getByLabel("Trace").fill("1, 2");
  await valuesOf("twice = (2, 4)").waitFor();
  for (const summary of await page.locator("#picture details > summary").all()) {
    await summary.click();
  }
  assert.equal(await overflowsSideways(page), false);
  if (process.env.SCREENSHOTS) {
    await screenshot(page, "trace", true);
  }
  await page.getByLabel("Trace").fill("");
  await page.locator(".cm-line[data-values]").first().waitFor({ state: "detached" });
});

test("a trace ends when the stage changes, or when a lesson is left", async () => {
  const { page } = await visit(ORIGIN + lessonFragment(LESSONS[1].id));
  const values = page.locator(".cm-line[data-values]");
  await page.getByText("Picture", { exact: true }).click();
  await page.getByLabel("Trace").fill("50,50");
  await values.first().waitFor();
  for (const { id } of [LESSONS[0], LESSONS[1]]) {
    await page.selectOption("#shaders", id);
    await settle(page);
  }
  assert.equal(await values.count(), 0);

  await page.getByText("Picture", { exact: true }).click();
  await page.getByLabel("Trace").fill("50,50");
  await values.first().waitFor();
  await replaceSource(
    page,
    "RWBuffer<float> one; [numthreads(1, 1, 1)] void main() { one[0] = 1; }",
  );
  await waitForText(page, "#verdict", "It ran without a fault");
});

test("a remark is no flag, and another compiler's flags are no error", async () => {
  const shader = "\nfloat4 main() : SV_Target { return 0.2; }";
  const { page } = await visitShader(`// hlspv: -HV 2018 # and not -T vs_6_0${shader}`);
  assert.equal(await page.inputValue("#stage"), "ps");
  assert.deepEqual(await firstPixel(page), [51, 51, 51, 51]);
  await replaceSource(page, `// hlspv: glslang -V -D -e main -S frag shader.hlsl${shader}`);
  await waitForText(page, "#verdict", "only hlspv's own flags");
});

test("a buffer is a table, and a fault is underlined until it is mended", async () => {
  const { page } = await visitShader(`StructuredBuffer<float> given;
struct Pair { float twice; uint2 id; };
RWStructuredBuffer<Pair> pairs;
[numthreads(2, 1, 1)] void main(uint i : SV_DispatchThreadID) {
  pairs[i].twice = given[i] * 2;
  pairs[i].id = i;
}`);
  await page.getByText("Inputs", { exact: true }).click();
  await page.getByLabel("given").fill("1, 2, 3");
  await page.getByLabel("Groups").fill("2");
  await waitForText(page, "#reports", "outside 'given'");
  await waitForText(page, ".cm-line:has(.cm-lintRange-error)", "given[i] * 2");

  // What the compiler has to say must not wipe the runner's mark.
  await page.locator(".cm-content").press("Control+End");
  await page.keyboard.insertText("\n#warning compiled");
  await waitForText(page, "#messages", "compiled");
  await settle(page);
  assert.equal(await page.locator(".cm-lintRange-error").count(), 1);

  await page.getByLabel("given").fill("1, 2, 3, 4");
  await settle(page);
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  assert.equal(await page.textContent("#reports"), "");
  const cellsOf = (row: number) =>
    page.locator("#tables tr").nth(row).locator("> *").allTextContents();
  assert.deepEqual(await cellsOf(0), ["index", "twice", "id"]);
  assert.deepEqual(await cellsOf(4), ["3", "8", "(3, 3)"]);
});

test("a shader that never ends is stopped, and the page stays usable", async () => {
  const endless = (flags: string) => `// hlspv: run -T ps_6_0 ${flags}
float4 main(float2 uv : TEXCOORD) : SV_Target {
  while (uv.x >= 0) uv.y += 1;
  return uv.y;
}`;
  const { page } = await visitShader(endless(""));
  await waitForText(page, "#reports", "--max-steps");
  await waitForText(page, ".cm-line:has(.cm-lintRange-error)", "while");

  // Without the limit on steps, only the clock or a newer text ends it.
  const unlimited = endless("--max-steps 1000000000000");
  await page.clock.install();
  await replaceSource(page, unlimited);
  await page.locator("#picture[aria-busy=true]").waitFor();
  while (await page.locator("#picture[aria-busy=true]").count()) {
    await page.clock.fastForward(11_000);
  }
  await waitForText(page, "#verdict", "stopped after 10 seconds");
  await replaceSource(page, `${unlimited}\n// again`);
  await replaceSource(page, "float4 main() : SV_Target { return 0.2; }");
  assert.deepEqual(await firstPixel(page), [51, 51, 51, 51]);
});

test("from a keystroke to a new picture", { skip: !process.env.LATENCY }, async (context) => {
  const { page } = await visit(ORIGIN);
  for (const { id, title } of LESSONS.filter(({ text }) => sceneOf(text))) {
    await page.selectOption("#shaders", id);
    await settle(page);
    await typeAtEnd(page, "//");
    const times: number[] = [];
    while (times.length < 15) {
      await settle(page);
      await page.waitForTimeout(250);
      const timing = await page.evaluateHandle(() => ({
        elapsed: new Promise<number>((done) => {
          const watch = ({ timeStamp }: Event) =>
            new MutationObserver(() => done(performance.now() - timeStamp)).observe(
              document.getElementById("scripts") as Node,
              { childList: true },
            );
          addEventListener("keydown", watch, { once: true, capture: true });
        }),
      }));
      await page.keyboard.press("x");
      times.push(Math.round(await timing.evaluate(({ elapsed }) => elapsed)));
    }
    times.sort((left, right) => left - right);
    context.diagnostic(`${title}: least ${times[0]} ms, median ${times[7]} ms`);
  }
});
