// Puts the page together from src/, the npm package, and the pages of docs/lessons.
import { copyFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { lessons } from "./lessons.js";

const BUILD = "../build-playground";

const external = ["hlspv", "hlspv/editor", "playwright-core", "puppeteer-core"];

/** @param {string} name */
function pathOf(name) {
  return fileURLToPath(import.meta.resolve(name));
}

/** @type {import("esbuild").BuildOptions} */
const common = {
  bundle: true,
  format: "esm",
  define: { LESSONS: JSON.stringify(lessons) },
};

await build({
  ...common,
  entryPoints: { main: "src/main.ts", style: "src/style.css", worker: "src/picture/worker.ts" },
  minify: true,
  outdir: `${BUILD}/site`,
});
copyFileSync("src/index.html", `${BUILD}/site/index.html`);
copyFileSync(pathOf("hlspv/hlspv.wasm"), `${BUILD}/site/hlspv.wasm`);
await build({
  ...common,
  entryPoints: { test: "test/index.ts", judge: "test/judge/index.ts" },
  platform: "node",
  // The tests are run from the build folder, where Node.js would not find these.
  alias: Object.fromEntries(external.map((name) => [name, pathOf(name)])),
  external: external.map(pathOf),
  outdir: BUILD,
  outExtension: { ".js": ".mjs" },
});
