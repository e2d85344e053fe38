// The compiler's WebAssembly, fetched and compiled once for the page and all its workers.

let module: Promise<WebAssembly.Module> | undefined;

async function fetchModule(): Promise<WebAssembly.Module> {
  const response = await fetch("hlspv.wasm");
  if (!response.ok) {
    throw new Error(`its status is ${response.status}`);
  }
  return WebAssembly.compile(await response.arrayBuffer());
}

export function wasmModule(): Promise<WebAssembly.Module> {
  module ??= fetchModule();
  return module;
}
