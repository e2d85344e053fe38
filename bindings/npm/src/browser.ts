// The package in a page or a worker, where there is no disk.
import { Compiler, compileModule } from "./compiler.js";
import { MemorySystem } from "./memory.js";
import type { LoadOptions } from "./types.js";

export * from "./api.js";

async function fetchModule(): Promise<ArrayBuffer> {
  const response = await fetch(new URL("./hlspv.wasm", import.meta.url));
  if (!response.ok) {
    throw new Error(`${response.url} has the status ${response.status}`);
  }
  return response.arrayBuffer();
}

export async function load(options: LoadOptions = {}): Promise<Compiler> {
  const module = await compileModule(options.wasm ?? (await fetchModule()));
  return new Compiler(module, new MemorySystem(), options);
}
