// The page that `hlspv explain --html` writes.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HLSPV, NARROW, overflowsSideways, SCRATCH, screenshot, visit, WIDE } from "./support";

const PIPELINE = "--stage vs_6_0 vertex shader.hlsl --stage ps_6_0 pixel shader.hlsl".split(" ");

function explain(name: string, source: string, flags: string[]): string {
  writeFileSync(join(SCRATCH, "shader.hlsl"), source);
  execFileSync(HLSPV, ["explain", ...flags, "--html", name], { cwd: SCRATCH });
  return `file://${join(SCRATCH, name)}`;
}

for (const [name, viewport] of Object.entries({ wide: WIDE, narrow: NARROW })) {
  test(`a pipeline is drawn in a ${name} window`, async () => {
    const { page, faults } = await visit(
      explain(`${name}.html`, LESSONS[4].source, PIPELINE),
      viewport,
    );
    assert.equal(await page.locator(".side").count(), 4);
    assert.equal(await page.locator("svg path").count(), 2);
    assert.deepEqual(await page.locator(".bytes > :not(.soft)").allTextContents(), [
      "transform (4 rows)",
      "light",
      "padding",
    ]);
    assert.equal(await overflowsSideways(page), false);
    await screenshot(page, `explain-${name}`, true);

    await page.keyboard.press("Tab");
    assert.match((await page.textContent(":focus")) ?? "", /POSITION/);
    assert.deepEqual(faults, []);
  });
}

test("markup in an entry's name stays text", async () => {
  const markup = `</text></svg>"'><script>alert(1)</script>`;
  const flags = ["-T", "vs_6_0", `-fspv-entrypoint-name=${markup}`, "shader.hlsl"];
  const { page, faults } = await visit(explain("markup.html", LESSONS[0].source, flags));
  assert.equal(await page.textContent("h2 code"), markup);
  assert.equal(await page.locator("script").count(), 0);
  assert.deepEqual(faults, []);
});
