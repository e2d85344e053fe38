import type { Diagnostic, Report } from "./types.js";

/**
 * `shader` is an error in the source, and `usage` one in the options. `memory` and `stack` say what
 * ran out. `internal` is a fault of the compiler.
 */
export type ErrorKind = "shader" | "usage" | "memory" | "stack" | "internal";

/** A call has failed. The compiler can still be used. */
export class CompileError extends Error {
  override name = "CompileError";
  readonly diagnostics: Diagnostic[];
  /** Each file that was read, so that a watcher knows which edits may mend the error. */
  readonly dependencies: string[];

  constructor(
    readonly kind: ErrorKind,
    report: Partial<Report> & { messages: string },
    options?: ErrorOptions,
  ) {
    super(report.messages.trimEnd(), options);
    this.diagnostics = report.diagnostics ?? [];
    this.dependencies = report.dependencies ?? [];
  }
}

export function outOfMemory(): CompileError {
  return new CompileError("memory", { messages: "out of memory" });
}

/** Turns what the JavaScript engine throws out of WebAssembly into an error of ours. */
export function explainTrap(cause: unknown): unknown {
  // Firefox has an error of its own for a full stack.
  if (cause instanceof Error && /call stack|too much recursion/.test(cause.message)) {
    const messages = "the shader nests too deeply for this thread's stack";
    return new CompileError("stack", { messages }, { cause });
  }
  if (cause instanceof WebAssembly.RuntimeError) {
    return new CompileError("internal", { messages: `internal error: ${cause}` }, { cause });
  }
  return cause;
}
