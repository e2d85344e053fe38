// Compares the page's pictures with those of the native `hlspv run`, in either browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fragmentOf, lessonFragment } from "../src/link";
import { sceneOf } from "../src/picture/scene";
import { HLSPV, PATIENCE_MS, ROOT, SCRATCH } from "./support";

/** What Playwright's page and Puppeteer's have in common. */
interface Driver {
  evaluate(script: string): Promise<unknown>;
}

interface Png {
  width: number;
  height: number;
  data: Buffer;
}

/** The npm package's own codec. */
export const PNG: { read(file: Buffer): Png; write(picture: Png): Buffer } = createRequire(
  join(ROOT, "bindings/npm/package.json"),
)("pngjs").PNG.sync;

/** Uses the library's functions and a texture, and has every alpha. */
const RIPPLES = `Texture2D albedo; SamplerState smooth;
float4 main(float2 uv : TEXCOORD) : SV_Target {
  float wave = sin(40 * length(uv - 0.5)) * exp(-uv.y);
  return float4(albedo.Sample(smooth, uv + wave / 30).rgb * pow(uv.x, 0.3), frac(uv.y + wave));
}`;

const RINGS = `RWTexture2D<float4> rings;
[numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
  rings[id] = frac(length(float2(id)) / float4(10, 20, 30, 40));
}`;

/** Waits until the pane shows a run of what the editor holds. */
export async function settle(page: Driver): Promise<void> {
  const isSettled = `document.querySelector("#picture[aria-busy=false]:not(.old)") !== null`;
  for (let tries = 0; !(await page.evaluate(isSettled)); tries++) {
    assert.ok(30 * tries < PATIENCE_MS, "the run never ended");
    await new Promise((done) => setTimeout(done, 30));
  }
}

/** Runs a script with the native command, and returns the folder that it ran in. */
export function runNatively(script: string, files: Record<string, string | Buffer>): string {
  const cwd = mkdtempSync(join(SCRATCH, "run-"));
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(cwd, name), content);
  }
  const env = { PATH: `${dirname(HLSPV)}:${process.env.PATH}` };
  execFileSync("sh", ["-ec", script], { cwd, env, stdio: "pipe" });
  return cwd;
}

/** Runs in the page. Returns each canvas of the user's shader, with its alpha, in Base64. */
function readCanvases(): string[] {
  const show = (value: string) => {
    const menu = document.getElementById("channel") as HTMLSelectElement;
    menu.value = value;
    menu.dispatchEvent(new Event("input"));
    return Array.from(
      document.querySelectorAll<HTMLCanvasElement>("canvas.traceable"),
      (canvas) =>
        canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height).data ?? [],
    );
  };
  const alphas = show("alpha");
  return show("colour").map((colour, at) => {
    const bytes = Array.from(colour, (byte, index) =>
      index % 4 < 3 ? byte : alphas[at][index - 1],
    );
    return btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  });
}

export async function shownPixels(page: Driver): Promise<Buffer[]> {
  const texts = (await page.evaluate(`(${readCanvases})()`)) as string[];
  return texts.map((text) => Buffer.from(text, "base64"));
}

/** Each picture has the pixels that the command under it gives. */
export async function checkPixels(page: Driver, files: Record<string, string | Buffer>) {
  const shown = await shownPixels(page);
  const scripts = (await page.evaluate(
    `Array.from(document.querySelectorAll("#scripts pre"), (box) => box.textContent)`,
  )) as string[];
  const drawing = scripts.filter((script) => script.includes("--image"));
  assert.ok(shown.length);
  assert.equal(drawing.length, shown.length);
  for (const [index, script] of drawing.entries()) {
    const [, name] = script.match(/--image \S*?(\w+\.png)/) ?? [];
    const { data } = PNG.read(readFileSync(join(runNatively(script, files), name)));
    assert.ok(
      data.some((byte) => byte !== data[0]),
      "it is blank",
    );
    assert.ok(data.equals(shown[index]), script.slice(-200));
  }
}

export async function checkEveryPicture(page: Driver): Promise<void> {
  const lessons = LESSONS.filter(({ text }) => sceneOf(text)?.beside);
  assert.equal(lessons.length, 5);
  const shaders = [
    ...lessons.map(({ id, source }) => [lessonFragment(id), source]),
    ...[RIPPLES, RINGS].map((source) => [fragmentOf(source), source]),
  ];
  for (const [fragment, source] of shaders) {
    await page.evaluate(`new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      location.hash = ${JSON.stringify(fragment)};
    })`);
    await settle(page);
    await checkPixels(page, { "shader.hlsl": source });
  }
}
