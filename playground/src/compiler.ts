// The compiler's public C API, called through WebAssembly.
import createModule from "hlspv-wasm";

export const FILE_NAME = "shader.hlsl";

/** The values of hlspv_text_kind. */
export const TextKind = { ast: 1, ir: 2, spirv: 4, mapping: 6, page: 7 } as const;
export const LISTINGS = ["mapping", "ast", "ir", "spirv"] as const;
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

export interface Result {
  succeeded: boolean;
  messages: string;
  diagnostics: Diagnostic[];
  modules: Uint32Array[];
  listings: Record<ListingName, Listing>;
  page: string;
}

export type Files = Record<string, Uint8Array>;

const SEVERITIES = ["error", "warning", "info", "hint"] as const;
const ALL_MODULES = 0xffffffff;

type Module = Awaited<ReturnType<typeof createModule>>;

export class Compiler {
  private constructor(private readonly wasm: Module) {}

  static async load(wasmBinary: ArrayBuffer | Uint8Array): Promise<Compiler> {
    return new Compiler(await createModule({ wasmBinary }));
  }

  compile(commandLine: string, files: Files): Result {
    const { wasm } = this;
    const job = wasm._hlspv_create(0);
    try {
      this.withText(commandLine, (line) => wasm._hlspv_add_command_line(job, line));
      for (const [path, bytes] of Object.entries(files)) {
        this.withText(path, (name) =>
          this.withBytes(bytes, (start) => wasm._hlspv_add_file(job, name, start, bytes.length)),
        );
      }
      return this.resultOf(job, wasm._hlspv_run(job) === 0);
    } finally {
      wasm._hlspv_destroy(job);
    }
  }

  private resultOf(job: number, succeeded: boolean): Result {
    const { wasm } = this;
    const modules = this.list((index) => wasm._hlspv_module_at(job, index), 2).map(
      ([start, count]) => this.words(start, count),
    );
    const listings = LISTINGS.map((name) => [name, this.listing(job, name, modules.length)]);
    return {
      succeeded,
      messages: wasm.UTF8ToString(wasm._hlspv_messages(job)),
      diagnostics: this.diagnostics(job),
      modules,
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

  /** The stages of a pipeline follow one another. */
  private listing(job: number, name: ListingName, moduleCount: number): Listing {
    const whole: Listing = { text: "", sourceLines: [] };
    for (let index = 0; index < moduleCount; index++) {
      const [text, lines, count] = this.words(
        this.wasm._hlspv_trace(job, TextKind[name], index),
        3,
      );
      whole.text += `${this.wasm.UTF8ToString(text)}\n`;
      whole.sourceLines = whole.sourceLines.concat([...this.words(lines, count), 0]);
    }
    return whole;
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

  private withText(text: string, use: (start: number) => void): void {
    this.withBytes(new TextEncoder().encode(`${text}\0`), use);
  }

  private withBytes(bytes: Uint8Array, use: (start: number) => void): void {
    const start = this.wasm._malloc(bytes.length + 1);
    if (!start) {
      throw new RangeError("out of memory");
    }
    this.wasm.HEAPU8.set(bytes, start);
    use(start);
    this.wasm._free(start);
  }
}
