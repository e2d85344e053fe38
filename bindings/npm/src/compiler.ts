// The main API: turns options into the command's arguments, and a job's results into objects.
import { Engine } from "./engine.js";
import { CompileError, outOfMemory } from "./error.js";
import { runCommand } from "./instance.js";
import type { Job } from "./job.js";
import { MemorySystem } from "./memory.js";
import type { Reflection } from "./reflection.js";
import type { System } from "./system.js";
import type {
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

function flagsOf({ defines = {}, includeFolders = [], flags = [] }: Options): string[] {
  return [
    ...Object.entries(defines).flatMap(([name, value]) => ["-D", `${name}=${value}`]),
    ...includeFolders.flatMap((folder) => ["-I", folder]),
    ...flags,
  ];
}

/** Gives the job the shader's source, if it has one, and returns the argument that names it. */
function addShader(job: Job, { source, path }: Shader, unnamed: string): string {
  if (source === undefined && path === undefined) {
    throw new TypeError("a shader needs a source or a path");
  }
  // Such a path would be taken for a flag or a response file.
  const argument = (path ?? unnamed).replace(/^[-@]/, "./$&");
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

function pipelineArguments(job: Job, pipeline: Pipeline & Options): string[] {
  const stages = pipeline.stages.flatMap((stage) => {
    const path = addShader(job, stage, `${stage.profile}.hlsl`);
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
  command(words: string[], files: Record<string, Content | Picture> = {}): CommandResult {
    const system = new MemorySystem(files);
    return system.result(runCommand(this.engine.program, system, ["hlspv", ...words]));
  }

  private run<Request extends Options & { reflect?: boolean }, Result extends object>(
    request: Request,
    argumentsOf: (job: Job, request: Request) => string[],
    resultOf: (modules: Module[]) => Result,
  ) {
    return this.engine.withJob(request.include, (job) => {
      for (const [path, content] of Object.entries(request.files ?? {})) {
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
