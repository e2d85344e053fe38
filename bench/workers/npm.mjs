// npm.mjs LIST: compiles shaders one after another through the npm package.
import { readFileSync } from "node:fs";
import { load } from "../../bindings/npm/dist/node.js";

const hlspv = await load();
for (const line of readFileSync(process.argv[2], "utf8").trimEnd().split("\n")) {
  const flags = line.split("\t");
  const path = flags.pop();
  hlspv.compile({ path, flags });
}
