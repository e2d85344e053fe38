// The compiler's public C API, called through WebAssembly.
import createModule from "hlspv-wasm";
import type { Target } from "./flags";

export const FILE_NAME = "shader.hlsl";

/** The values of hlspv_text_kind. */
export const TextKind = { ast: 1, ir: 2, spirv: 4, reflection: 5, mapping: 6, page: 7 } as const;
export const LISTINGS = ["mapping", "ast", "ir", "spirv", "reflection"] as const;
export type ListingName = (typeof LISTINGS)[number];

export interface Diagnostic {
  severity: "error" | "warning" | "info" | "hint";
  message: string;
  /** From 1; zero if it is not about a line of the shader. */
  line: number;
  byteColumn: number;
}

export interface Listing {
  text: string;
  /** For each line of the text, the line of the shader that it came from, or zero. */
  sourceLines: number[];
}

export interface File {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Result {
  succeeded: boolean;
  messages: string;
  diagnostics: Diagnostic[];
  modules: File[];
  /** What the flags ask to have written, and each module that is not among that. */
  files: File[];
  /** What the flags ask to have printed. */
  printed: string;
  listings: Record<ListingName, Listing>;
  page: string;
}

/** What src/programs/index/assist.h answers. */
export interface Answers {
  complete: { column: number; items: { text: string; detail?: string }[] };
  hover: { column: number; endColumn: number; markdown: string };
}

export type Files = Record<string, Uint8Array>;

const SEVERITIES = ["error", "warning", "info", "hint"] as const;
const ALL_MODULES = 0xffffffff;
/** Checks a shader without knowing its stage or its entry point, and makes no module. */
const ONLY_CHECK = "dump --only ast -T lib_6_8 -enable-16bit-types";

type Module = Awaited<ReturnType<typeof createModule>>;

function areSame({ bytes: left }: File, { bytes: right }: File): boolean {
  return left.length === right.length && left.every((byte, index) => byte === right[index]);
}

export class Compiler {
  private constructor(private readonly wasm: Module) {}

  static async load(wasmBinary: ArrayBuffer | Uint8Array): Promise<Compiler> {
    return new Compiler(await createModule({ wasmBinary }));
  }

  compile(commandLine: string, files: Files): Result {
    return this.withJob(commandLine, files, (job) =>
      this.resultOf(job, this.wasm._hlspv_run(job) === 0),
    );
  }

  ask<Question extends keyof Answers>(
    question: Question,
    commandLine: string,
    files: Files,
    line: number,
    column: number,
  ): Answers[Question] | undefined {
    const { wasm } = this;
    return this.withJob(commandLine, files, (job) => {
      wasm._assist_prepare(job);
      wasm._hlspv_run(job);
      const assist = question === "hover" ? wasm._assist_hover : wasm._assist_complete;
      const answer = this.withText(FILE_NAME, (path) => assist(job, path, line, column));
      return JSON.parse(wasm.UTF8ToString(answer)) ?? undefined;
    });
  }

  guessEntries(files: Files): Target[] {
    const { wasm } = this;
    return this.withJob(ONLY_CHECK, files, (job) => {
      wasm._assist_prepare(job);
      wasm._hlspv_run(job);
      return JSON.parse(wasm.UTF8ToString(wasm._assist_entries(job))) ?? [];
    });
  }

  private withJob<Value>(commandLine: string, files: Files, use: (job: number) => Value): Value {
    const { wasm } = this;
    const job = wasm._playground_create_job();
    try {
      this.withText(commandLine, (line) => wasm._hlspv_add_command_line(job, line));
      for (const [path, bytes] of Object.entries(files)) {
        this.withText(path, (name) =>
          this.withBytes(bytes, (start) => wasm._hlspv_add_file(job, name, start, bytes.length)),
        );
      }
      return use(job);
    } finally {
      wasm._hlspv_destroy(job);
    }
  }

  private resultOf(job: number, succeeded: boolean): Result {
    const { wasm } = this;
    const modules = this.list((index) => wasm._hlspv_module_at(job, index), 3).map(
      ([start, count, stage]) => this.file(`${wasm.UTF8ToString(stage)}.spv`, start, 4 * count),
    );
    const outputs = this.list((index) => wasm._hlspv_output_at(job, index), 3).map(
      ([path, start, size]) => this.file(wasm.UTF8ToString(path), start, size),
    );
    const written = outputs.filter(({ name }) => name);
    const others = modules.filter((module) => !written.some((file) => areSame(file, module)));
    const printed = outputs.filter(({ name }) => !name);
    const listings = LISTINGS.map((name) => [name, this.listing(job, name)]);
    return {
      succeeded,
      messages: wasm.UTF8ToString(wasm._hlspv_messages(job)),
      diagnostics: this.diagnostics(job),
      modules,
      files: [...written, ...others],
      printed: printed.map(({ bytes }) => new TextDecoder().decode(bytes)).join(""),
      listings: Object.fromEntries(listings),
      page: wasm.UTF8ToString(wasm._hlspv_text(job, TextKind.page, ALL_MODULES)),
    };
  }

  private diagnostics(job: number): Diagnostic[] {
    const { wasm } = this;
    return this.list((index) => wasm._hlspv_diagnostic_at(job, index), 5).map(
      ([severity, message, path, line, byteColumn]) => ({
        severity: SEVERITIES[severity],
        message: wasm.UTF8ToString(message),
        line: wasm.UTF8ToString(path) === FILE_NAME ? line : 0,
        byteColumn,
      }),
    );
  }

  private file(name: string, start: number, size: number): File {
    return { name, bytes: this.wasm.HEAPU8.slice(start, start + size) };
  }

  private listing(job: number, name: ListingName): Listing {
    const listing = this.wasm._hlspv_trace(job, TextKind[name], ALL_MODULES);
    const [text, lines, count] = this.words(listing, 3);
    return { text: this.wasm.UTF8ToString(text), sourceLines: [...this.words(lines, count)] };
  }

  /** The leading fields of each struct that `at` hands out. In WebAssembly each is one word. */
  private list(at: (index: number) => number, fields: number): Uint32Array[] {
    const items = [];
    for (let item = at(0); item; item = at(items.length)) {
      items.push(this.words(item, fields));
    }
    return items;
  }

  private words(start: number, count: number): Uint32Array {
    return start ? this.wasm.HEAPU32.slice(start / 4, start / 4 + count) : new Uint32Array(count);
  }

  private withText(text: string, use: (start: number) => number): number {
    return this.withBytes(new TextEncoder().encode(`${text}\0`), use);
  }

  private withBytes(bytes: Uint8Array, use: (start: number) => number): number {
    const start = this.wasm._malloc(bytes.length + 1);
    if (!start) {
      throw new RangeError("out of memory");
    }
    this.wasm.HEAPU8.set(bytes, start);
    const result = use(start);
    this.wasm._free(start);
    return result;
  }
}
