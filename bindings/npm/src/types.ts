// What the compiler takes and returns.
import type { Reflection } from "./reflection.js";

/** A file's text, or the bytes that it would have on disk. */
export type Content = string | Uint8Array;

/** Files by path. A Map serves too, so what one command wrote can go to the next. */
export type ByPath<File> = Record<string, File> | Map<string, File>;

export interface Shader {
  /** Without it, the file at `path` is read. */
  source?: Content;
  /** The name that messages show, and from which includes are sought. By default `shader.hlsl`. */
  path?: string;
  /** As for `-T`, such as `ps_6_0`. */
  profile?: string;
  /** By default `main`. */
  entry?: string;
}

/** One place where a file may be. An `#include` asks about each in turn until one exists. */
export interface IncludeRequest {
  path: string;
  /** As the `#include` spells it. */
  name: string;
  /** The path of the file that holds the `#include`; undefined for the shader itself. */
  includer: string | undefined;
  /** Whether it is written with `<>`. */
  isAngled: boolean;
}

/** Returns the file at `request.path`, or nothing if there is none. It cannot be `async`. */
export type Includer = (request: IncludeRequest) => Content | null | undefined;

export interface Options {
  defines?: Record<string, string | number>;
  includeFolders?: string[];
  /** Any other arguments of the `hlspv` command, a word to an item. */
  flags?: string[];
  /** Files in memory, by path. They hide those on disk. */
  files?: ByPath<Content>;
  /** Is asked for every other file, in place of the disk. What it throws, the call throws. */
  include?: Includer;
}

export interface Pipeline {
  stages: (Shader & { profile: string })[];
}

export interface Diagnostic {
  /** A note or a help adds to the error or the warning before it. */
  severity: "error" | "warning" | "note" | "help";
  message: string;
  /** Undefined if it is about no place. The line and the columns are then zero. */
  path: string | undefined;
  /** From 1. */
  line: number;
  /** From 1, in bytes of UTF-8. */
  column: number;
  /** Just past what it points at. */
  endColumn: number;
  /** What follows `-Wno-`. */
  group: string | undefined;
  /** Text to put in place of these columns of the line. */
  fix: { text: string; column: number; endColumn: number } | undefined;
}

export interface Module {
  spirv: Uint32Array<ArrayBuffer>;
  /** As in `[shader("...")]`, or `library`. */
  stage: string;
  /** Its name in the module; undefined for a library. */
  entry: string | undefined;
  /** As `spirv-val --target-env` spells it. */
  target: string;
}

/** What a flag such as `-Fh` or `--host-header` asks for. Nothing is written to disk. */
export interface Output {
  /** Undefined for standard output. */
  path: string | undefined;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Report {
  diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  messages: string;
  /** Each file that was read. */
  dependencies: string[];
}

export interface Compiled extends Module, Report {
  outputs: Output[];
}

export interface Linked extends Report {
  /** In the order that the stages run. */
  modules: Module[];
  outputs: Output[];
}

/** What the option `reflect: true` adds to a result. */
export interface Reflected {
  reflection: Reflection;
}

/** Four bytes to a pixel, in the order RGBA, from the top row down. An `ImageData` is one. */
export interface Picture {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
}

export interface CommandResult {
  /** 0 for success, 1 if the shader or a test is wrong, 2 if the arguments are. */
  status: number;
  stdout: string;
  stderr: string;
  /** The files that it wrote, apart from pictures. */
  files: Map<string, Uint8Array<ArrayBuffer>>;
  pictures: Map<string, Picture & { data: Uint8ClampedArray<ArrayBuffer> }>;
}

export interface LoadOptions {
  /** The package's `hlspv.wasm`, if it is not beside the package's code. */
  wasm?: BufferSource | WebAssembly.Module;
  /** The most bytes that a call may use: from 16 MB up to the default, 2 GB. */
  maxMemory?: number;
  /** If false, each file is read from disk once, and later edits may be missed. That is faster. */
  reread?: boolean;
}
