// The worker of bench/bindings.py for the npm package.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { load } from "../../bindings/npm/dist/node.js";

const [reading, path, ...flags] = process.argv.slice(2);
const source = readFileSync(path, "utf8");
const hlspv = await load(reading === "again" ? {} : { reread: false });
for await (const line of createInterface({ input: process.stdin })) {
  let spirv;
  for (let left = Number(line); left > 0; left--) {
    ({ spirv } = hlspv.compile({ source, path, flags }));
  }
  console.log(new Uint8Array(spirv.buffer).reduce((sum, byte) => sum + byte, 0));
}
