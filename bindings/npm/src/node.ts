// The package on Node.js, where shaders and their includes may be on disk.
import { readFile } from "node:fs/promises";
import { Compiler, compileModule } from "./compiler.js";
import { disk } from "./disk.js";
import type { LoadOptions } from "./types.js";

export * from "./api.js";

export async function load(options: LoadOptions = {}): Promise<Compiler> {
  const module = await compileModule(options.wasm ?? (await readFile(disk.program)));
  return new Compiler(module, disk, options);
}
