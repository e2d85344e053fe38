// Puts the page together from src/, the WebAssembly, and the shaders of docs/lessons.
import { copyFileSync, readdirSync, readFileSync } from "node:fs";
import { build } from "esbuild";

const BUILD = "../build-playground";
const LESSONS = "../docs/lessons";

/** @param {string} name */
function lessonOf(name) {
  const page = readFileSync(`${LESSONS}/${name}`, "utf8");
  return {
    title: page.match(/^# (.*)/)?.[1].replaceAll("`", ""),
    source: page.match(/^```hlsl.*\n([\s\S]*?)^```/m)?.[1],
  };
}

const lessons = readdirSync(LESSONS)
  .filter((name) => /^\d/.test(name))
  .sort()
  .map(lessonOf);
/** @type {import("esbuild").BuildOptions} */
const common = {
  bundle: true,
  format: "esm",
  alias: { "hlspv-wasm": `${BUILD}/hlspv.js` },
  define: { LESSONS: JSON.stringify(lessons) },
};

await build({
  ...common,
  entryPoints: ["src/main.ts", "src/style.css"],
  minify: true,
  outdir: `${BUILD}/site`,
});
copyFileSync("src/index.html", `${BUILD}/site/index.html`);
copyFileSync(`${BUILD}/hlspv.wasm`, `${BUILD}/site/hlspv.wasm`);
await build({
  ...common,
  entryPoints: ["test/index.ts"],
  platform: "node",
  alias: {
    ...common.alias,
    "playwright-core": `${process.cwd()}/node_modules/playwright-core/index.mjs`,
  },
  external: [`${process.cwd()}/node_modules/playwright-core/*`],
  outfile: `${BUILD}/test.mjs`,
});
