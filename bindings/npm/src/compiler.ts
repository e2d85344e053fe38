// The main API: turns options into the command's arguments, and a job's results into objects.
import { Engine } from "./engine.js";
import { CompileError, outOfMemory } from "./error.js";
import { bytesOf } from "./heap.js";
import { runCommand } from "./instance.js";
import type { Job } from "./job.js";
import { filesOf, MemorySystem } from "./memory.js";
import type { Reflection } from "./reflection.js";
import type { System } from "./system.js";
import type {
  ByPath,
  CommandResult,
  Compiled,
  Content,
  Linked,
  LoadOptions,
  Module,
  Options,
  Picture,
  Pipeline,
  Reflected,
  Shader,
} from "./types.js";

type WithReflection = { reflect: true };

/** The same path, in a form that is not taken for a flag or a response file. */
function literal(path: string): string {
  return path.replace(/^[-@]/, "./$&");
}

/** `undefined` would otherwise become that word, and the macro would count as defined. */
function defineFlag([name, value]: [string, unknown]): string[] {
  if (!["string", "number", "bigint", "boolean"].includes(typeof value)) {
    throw new TypeError(`the macro ${name} needs a string or a number, not ${value}`);
  }
  return ["-D", `${name}=${value}`];
}

function flagsOf({ defines = {}, includeFolders = [], flags = [] }: Options): string[] {
  if (!Array.isArray(flags)) {
    throw new TypeError("flags must be an array, with a word to an item");
  }
  return [
    ...Object.entries(defines).flatMap(defineFlag),
    ...includeFolders.flatMap((folder) => ["-I", literal(folder)]),
    ...flags,
  ];
}

/** Gives the job the shader's source, if it has one, and returns the argument that names it. */
function addShader(job: Job, { source, path }: Shader, unnamed: string): string {
  if (source === undefined && path === undefined) {
    throw new TypeError("a shader needs a source or a path");
  }
  const argument = literal(path ?? unnamed);
  if (source !== undefined) {
    job.addFile(argument, source);
  }
  return argument;
}

function shaderArguments(job: Job, shader: Shader & Options): string[] {
  const profile = shader.profile === undefined ? [] : ["-T", shader.profile];
  const entry = shader.entry === undefined ? [] : ["-E", shader.entry];
  return [...profile, ...entry, ...flagsOf(shader), addShader(job, shader, "shader.hlsl")];
}

function isSame(one: Content, other: Content): boolean {
  return one === other || bytesOf(one).join() === bytesOf(other).join();
}

function pipelineArguments(job: Job, pipeline: Pipeline & Options): string[] {
  const sources = new Map<string, Content>();
  const stages = pipeline.stages.flatMap((stage) => {
    const path = addShader(job, stage, `${stage.profile}.hlsl`);
    if (stage.source !== undefined) {
      // A job has one file at a path, so the later source would be compiled for both stages.
      if (!isSame(sources.get(path) ?? stage.source, stage.source)) {
        throw new TypeError(`two stages have different sources at ${path}`);
      }
      sources.set(path, stage.source);
    }
    return ["--stage", stage.profile, stage.entry ?? "main", path];
  });
  return ["link", ...flagsOf(pipeline), ...stages];
}

function reflectionOf(job: Job): Reflection {
  const text = job.text("reflection");
  if (!text) {
    throw outOfMemory();
  }
  return JSON.parse(text);
}

/** Calls are synchronous. Each resumes after the headers that it shares with an earlier one. */
export class Compiler {
  /** @internal */
  readonly engine: Engine;

  /** @internal */
  constructor(module: WebAssembly.Module, system: System, options: LoadOptions) {
    const { maxMemory, reread = true } = options;
    this.engine = new Engine({ module, maxMemory }, system, reread);
  }

  get version(): string {
    const { exports, heap } = this.engine.instance;
    return heap.textAt(exports._hlspv_version());
  }

  /** The bytes of WebAssembly memory that the compiler holds. */
  get memorySize(): number {
    return this.engine.instance.heap.bytes.length;
  }

  /** @throws {CompileError} */
  compile(shader: Shader & Options & WithReflection): Compiled & Reflected;
  compile(shader: Shader & Options & { reflect?: boolean }): Compiled;
  compile(shader: Shader & Options & { reflect?: boolean }): Compiled {
    return this.run(shader, shaderArguments, ([module]) => module);
  }

  /**
   * Compiles the stages of a pipeline, and matches their varyings by semantic.
   * @throws {CompileError}
   */
  link(pipeline: Pipeline & Options & WithReflection): Linked & Reflected;
  link(pipeline: Pipeline & Options & { reflect?: boolean }): Linked;
  link(pipeline: Pipeline & Options & { reflect?: boolean }): Linked {
    return this.run(pipeline, pipelineArguments, (modules) => ({ modules }));
  }

  /** The interface of a shader or a pipeline. To get the modules too, use `reflect: true`. */
  reflect(subject: (Shader | Pipeline) & Options): Reflection {
    return "stages" in subject
      ? this.link({ ...subject, reflect: true }).reflection
      : this.compile({ ...subject, reflect: true }).reflection;
  }

  /**
   * Runs the `hlspv` command, `run` and `test` included, on files in memory. It sees no disk, and
   * its failures are in the status. A picture stands where the real command has a PNG file.
   */
  command(words: string[], files: ByPath<Content | Picture> = {}): CommandResult {
    const system = new MemorySystem(files);
    return system.result(runCommand(this.engine.program, system, ["hlspv", ...words]));
  }

  private run<Request extends Options & { reflect?: boolean }, Result extends object>(
    request: Request,
    argumentsOf: (job: Job, request: Request) => string[],
    resultOf: (modules: Module[]) => Result,
  ) {
    return this.engine.withJob(request.include, (job) => {
      for (const [path, content] of filesOf(request.files ?? {})) {
        job.addFile(path, content);
      }
      job.addArguments(argumentsOf(job, request));
      if (!job.run()) {
        throw job.error();
      }
      const modules = job.modules();
      if (!modules.length) {
        throw new CompileError("usage", { messages: "these flags make no module; use command()" });
      }
      const result = Object.assign(resultOf(modules), job.report(), { outputs: job.outputs() });
      return request.reflect ? Object.assign(result, { reflection: reflectionOf(job) }) : result;
    });
  }
}

/** @internal */
export async function compileModule(wasm: BufferSource | WebAssembly.Module) {
  return wasm instanceof WebAssembly.Module ? wasm : WebAssembly.compile(wasm);
}
