// Keeps one instance and its cache from job to job, and replaces them when they cannot be trusted.
import { CompileError, explainTrap } from "./error.js";
import { Instance, type Program } from "./instance.js";
import { Job } from "./job.js";
import type { System } from "./system.js";
import type { Includer } from "./types.js";

export class Engine {
  instance: Instance;
  private cache = 0;
  private isBusy = false;

  constructor(
    readonly program: Program,
    private readonly system: System,
    private readonly rereads: boolean,
  ) {
    this.instance = new Instance(program, system);
  }

  withJob<Value>(include: Includer | undefined, use: (job: Job) => Value): Value {
    if (this.isBusy) {
      throw new Error("an include callback cannot use the compiler that called it; load another");
    }
    this.isBusy = true;
    try {
      return this.runJob(include, use);
    } finally {
      this.isBusy = false;
    }
  }

  private runJob<Value>(include: Includer | undefined, use: (job: Job) => Value): Value {
    const { exports } = this.instance;
    const job = new Job(this.instance, include);
    try {
      this.cache ||= exports._hlspv_cache_create(0);
      if (this.rereads) {
        // The work that was done on a file is still kept, if its bytes are the same.
        exports._hlspv_cache_forget(this.cache, 0);
      }
      exports._hlspv_set_cache(job.handle, this.cache);
      const value = use(job);
      exports._hlspv_destroy(job.handle);
      return value;
    } catch (thrown) {
      if (thrown instanceof CompileError && (thrown.kind === "shader" || thrown.kind === "usage")) {
        exports._hlspv_destroy(job.handle);
        throw thrown;
      }
      // A trap leaves the memory in no known state, and one that has filled up never shrinks.
      this.instance = new Instance(this.program, this.system);
      this.cache = 0;
      throw explainTrap(thrown);
    }
  }
}
