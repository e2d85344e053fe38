// An hlspv_job, whose methods are the C API's with JavaScript's values.
import { CompileError, outOfMemory } from "./error.js";
import type { Exports } from "./glue.js";
import { checkText, type Heap } from "./heap.js";
import type { Instance } from "./instance.js";
import type { Content, Diagnostic, Includer, Module, Output, Report } from "./types.js";

/** The values of the enumerations of hlspv.h. */
export const TextKind = { ast: 1, ir: 2, spirv: 4, reflection: 5, mapping: 6, page: 7 } as const;
const SEVERITIES = ["error", "warning", "note", "help"] as const;
const Status = { ok: 0, shaderError: 1, outOfMemory: 3 } as const;
const Answer = { missing: 0, added: 1 } as const;
const ALL_MODULES = -1;

export class Job {
  readonly handle: number;
  readonly exports: Exports;
  readonly heap: Heap;
  /** What the includer threw. It waits here, so that the C code can end in the usual way. */
  private thrown?: { error: unknown };
  private status: number = Status.ok;

  constructor(instance: Instance, include?: Includer) {
    this.exports = instance.exports;
    this.heap = instance.heap;
    this.handle = this.exports._binding_create_job(Number(include !== undefined));
    instance.findFile = (_, request) => (include ? this.find(include, request) : Answer.missing);
  }

  addArguments(words: string[]): void {
    const table = this.heap.putArguments(words);
    this.exports._hlspv_add_arguments(this.handle, words.length, table);
    this.exports._free(table);
  }

  addCommandLine(line: string): void {
    this.lend(checkText(line), (start) => this.exports._hlspv_add_command_line(this.handle, start));
  }

  addFile(path: string, content: Content): void {
    this.lend(checkText(path), (name) =>
      this.lend(content, (start, size) =>
        this.exports._hlspv_add_file(this.handle, name, start, size),
      ),
    );
  }

  /** Returns whether it succeeded. Only the includer's errors, and a lack of memory, are thrown. */
  run(): boolean {
    this.status = this.exports._hlspv_run(this.handle);
    if (this.thrown) {
      throw this.thrown.error;
    }
    if (this.status === Status.outOfMemory) {
      throw outOfMemory();
    }
    return this.status === Status.ok;
  }

  /** Why `run` returned false. */
  error(): CompileError {
    return new CompileError(this.status === Status.shaderError ? "shader" : "usage", this.report());
  }

  report(): Report {
    const { exports, heap } = this;
    return {
      diagnostics: this.list(exports._hlspv_diagnostic_at, (start, index) =>
        this.diagnostic(start, exports._hlspv_extent_at(this.handle, index)),
      ),
      messages: heap.textAt(exports._hlspv_messages(this.handle)),
      dependencies: this.list(exports._hlspv_dependency_at, (start) => heap.textAt(start)),
    };
  }

  modules(): Module[] {
    const { heap } = this;
    return this.list(this.exports._hlspv_module_at, (start) => {
      const [words, count, stage, entry, target] = heap.fieldsAt(start, 5);
      return {
        spirv: heap.wordsAt(words, count),
        stage: heap.textAt(stage),
        entry: heap.optionalTextAt(entry),
        target: heap.textAt(target),
      };
    });
  }

  outputs(): Output[] {
    const { heap } = this;
    return this.list(this.exports._hlspv_output_at, (start) => {
      const [path, bytes, size] = heap.fieldsAt(start, 3);
      return { path: heap.optionalTextAt(path), bytes: heap.view(bytes, size).slice() };
    });
  }

  /** Describes all the modules. It is empty if there are none, or no memory. */
  text(kind: keyof typeof TextKind): string {
    return this.heap.textAt(this.exports._hlspv_text(this.handle, TextKind[kind], ALL_MODULES));
  }

  trace(kind: keyof typeof TextKind): { text: string; sourceLines: number[] } {
    const start = this.exports._hlspv_trace(this.handle, TextKind[kind], ALL_MODULES);
    const [text, lines, count] = start ? this.heap.fieldsAt(start, 3) : [0, 0, 0];
    return { text: this.heap.textAt(text), sourceLines: [...this.heap.wordsAt(lines, count)] };
  }

  /** Has a copy of the content in the module's memory for the length of a call. */
  lend(content: Content, use: (start: number, size: number) => number): number {
    const { start, size } = this.heap.put(content);
    try {
      return use(start, size);
    } finally {
      this.exports._free(start);
    }
  }

  private find(include: Includer, start: number): number {
    if (this.thrown) {
      return Answer.missing;
    }
    try {
      const { heap } = this;
      const [pathStart, name, includer, , isAngled] = heap.fieldsAt(start, 5);
      const path = heap.textAt(pathStart);
      const content = include({
        path,
        name: heap.textAt(name),
        includer: heap.optionalTextAt(includer),
        isAngled: isAngled !== 0,
      });
      if (content === undefined || content === null) {
        return Answer.missing;
      }
      this.addFile(path, content);
      return Answer.added;
    } catch (error) {
      this.thrown = { error };
      return Answer.missing;
    }
  }

  private diagnostic(start: number, extent: number): Diagnostic {
    const { heap } = this;
    const [severity, message, path, line, column, group] = heap.fieldsAt(start, 6);
    const [endColumn, fix, fixColumn, fixEnd] = extent ? heap.fieldsAt(extent, 4) : [column];
    return {
      severity: SEVERITIES[severity],
      message: heap.textAt(message),
      path: heap.optionalTextAt(path),
      line,
      column,
      endColumn,
      group: heap.optionalTextAt(group),
      fix: fix ? { text: heap.textAt(fix), column: fixColumn, endColumn: fixEnd } : undefined,
    };
  }

  private list<Item>(
    at: (job: number, index: number) => number,
    read: (start: number, index: number) => Item,
  ): Item[] {
    const items: Item[] = [];
    for (let start = at(this.handle, 0); start; start = at(this.handle, items.length)) {
      items.push(read(start, items.length));
    }
    return items;
  }
}
