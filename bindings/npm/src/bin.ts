#!/usr/bin/env node
// The `hlspv` command, on real files.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { disk } from "./disk.js";
import { CompileError } from "./error.js";
import { runCommand } from "./instance.js";

const [, script, ...words] = process.argv;
const module = new WebAssembly.Module(readFileSync(disk.program));
try {
  process.exitCode = runCommand({ module }, disk, [basename(script), ...words]);
} catch (error) {
  if (!(error instanceof CompileError)) {
    throw error;
  }
  console.error(`hlspv: error: ${error.message}`);
  process.exitCode = 2;
}
