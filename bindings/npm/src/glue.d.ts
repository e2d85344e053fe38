// The JavaScript that Emscripten writes beside the module. CMakeLists.txt lists the same exports.
type Exported =
  | "main"
  | "malloc"
  | "free"
  | "binding_create_job"
  | `assist_${"prepare" | "complete" | "hover" | "entries"}`
  | `hlspv_${"version" | "destroy" | "add_arguments" | "add_command_line" | "add_file" | "run"}`
  | `hlspv_${"module" | "output" | "diagnostic" | "extent" | "dependency"}_at`
  | `hlspv_${"messages" | "text" | "trace" | "cache_create" | "cache_forget" | "set_cache"}`;

export type Exports = Record<`_${Exported}`, (...words: number[]) => number>;

export default function createExports(settings: {
  host: object;
  wasmMemory: WebAssembly.Memory;
  instantiateWasm(
    imports: WebAssembly.Imports,
    receive: (instance: WebAssembly.Instance) => void,
  ): WebAssembly.Exports;
}): Exports;
