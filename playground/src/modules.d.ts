// The module and the constant that bundle.js makes.

declare module "hlspv-wasm" {
  type Exported =
    | "malloc"
    | "free"
    | "playground_create_job"
    | `assist_${"prepare" | "complete" | "hover" | "entries"}`
    | `hlspv_${"destroy" | "add_command_line" | "add_file" | "run"}`
    | `hlspv_${"module_at" | "output_at" | "diagnostic_at" | "messages" | "text" | "trace"}`;

  type Module = Record<`_${Exported}`, (...words: number[]) => number> & {
    HEAPU8: Uint8Array;
    HEAPU32: Uint32Array;
    UTF8ToString(start: number): string;
  };

  export default function createModule(settings: {
    wasmBinary: ArrayBuffer | Uint8Array;
  }): Promise<Module>;
}

declare const LESSONS: import("./exercise").Lesson[];
