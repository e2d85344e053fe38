// `hlspv/editor`: what an editor such as the playground needs. It works on a command line and files
// in memory, and reports a wrong shader in its result. It may change in any release.
import type { Compiler } from "./compiler.js";
import { textOf } from "./heap.js";
import type { Job } from "./job.js";
import type { Content, Diagnostic } from "./types.js";

export const LISTINGS = ["mapping", "ast", "ir", "spirv", "reflection"] as const;
export type ListingName = (typeof LISTINGS)[number];

/** If the command line names no shader, the first of these is compiled. */
export type Files = Record<string, Content>;

export interface Listing {
  text: string;
  /** For each line of the text, the line of the shader that it came from, or zero. */
  sourceLines: number[];
}

export interface File {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface Inspection {
  succeeded: boolean;
  messages: string;
  diagnostics: Diagnostic[];
  /** Each is named for its stage, as in `pixel.spv`. */
  modules: File[];
  /** What the flags ask to have written, and each module that is not among that. */
  files: File[];
  /** What the flags ask to have printed. */
  printed: string;
  listings: Record<ListingName, Listing>;
  /** The mapping's explanation, as HTML. */
  page: string;
}

/** What src/programs/index/assist.h answers. */
export interface Answers {
  complete: { column: number; items: { text: string; detail?: string }[] };
  hover: { column: number; endColumn: number; markdown: string };
}

export interface Entry {
  /** What a profile begins with, such as `vs`. Null if nothing in the function tells. */
  stage: string | null;
  entry: string;
}

/** Checks a shader without knowing its stage or its entry point, and makes no module. */
const ONLY_CHECK = "dump --only ast -T lib_6_8 -enable-16bit-types";

function areSame({ bytes: left }: File, { bytes: right }: File): boolean {
  return left.length === right.length && left.every((byte, index) => byte === right[index]);
}

function inspectJob(job: Job): Inspection {
  const succeeded = job.run();
  const { messages, diagnostics } = job.report();
  const modules = job
    .modules()
    .map(({ stage, spirv }) => ({ name: `${stage}.spv`, bytes: new Uint8Array(spirv.buffer) }));
  const outputs = job.outputs().map(({ path = "", bytes }) => ({ name: path, bytes }));
  const written = outputs.filter(({ name }) => name);
  const others = modules.filter((module) => !written.some((file) => areSame(file, module)));
  const printed = outputs.filter(({ name }) => !name);
  const listings = LISTINGS.map((name) => [name, job.trace(name)]);
  return {
    succeeded,
    messages,
    diagnostics,
    modules,
    files: [...written, ...others],
    printed: printed.map(({ bytes }) => textOf(bytes)).join(""),
    listings: Object.fromEntries(listings),
    page: job.text("page"),
  };
}

/** Runs the job with an index of its names, and parses the JSON at the address that `ask` gives. */
function consultIndex(job: Job, ask: () => number) {
  job.exports._assist_prepare(job.handle);
  job.run();
  return JSON.parse(job.heap.textAt(ask()) || "null") ?? undefined;
}

export class Inspector {
  constructor(readonly compiler: Compiler) {}

  /** Compiles, and returns every listing, traced to the source. */
  inspect(commandLine: string, files: Files): Inspection {
    return this.withJob(commandLine, files, inspectJob);
  }

  /** Asks about a place in the first file. Both numbers count from zero, the column in UTF-16. */
  ask<Question extends keyof Answers>(
    question: Question,
    commandLine: string,
    files: Files,
    line: number,
    column: number,
  ): Answers[Question] | undefined {
    const [path = ""] = Object.keys(files);
    return this.withJob(commandLine, files, (job) => {
      const assist = job.exports[`_assist_${question as keyof Answers}`];
      return consultIndex(job, () =>
        job.lend(path, (start) => assist(job.handle, start, line, column)),
      );
    });
  }

  /**
   * Every function of the first file that could be the entry point, with the likely ones first.
   * The flags are those that change how the file is read, such as `-D`.
   */
  entries(files: Files, flags = ""): Entry[] {
    return this.withJob(
      `${ONLY_CHECK} ${flags}`,
      files,
      (job) => consultIndex(job, () => job.exports._assist_entries(job.handle)) ?? [],
    );
  }

  private withJob<Value>(commandLine: string, files: Files, use: (job: Job) => Value): Value {
    const findNothing = () => undefined;
    return this.compiler.engine.withJob(findNothing, (job) => {
      job.addCommandLine(commandLine);
      for (const [path, content] of Object.entries(files)) {
        job.addFile(path, content);
      }
      return use(job);
    });
  }
}
