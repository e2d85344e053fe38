// One running copy of the module, with a memory of its own.
import { explainTrap } from "./error.js";
import createExports, { type Exports } from "./glue.js";
import { Heap } from "./heap.js";
import { createHost } from "./host.js";
import type { System } from "./system.js";

const PAGE_SIZE = 2 ** 16;
/** As CMakeLists.txt links the module. */
const LEAST_MEMORY = 2 ** 24;
const MOST_MEMORY = 2 ** 31;

export interface Program {
  module: WebAssembly.Module;
  maxMemory?: number;
}

export class Instance {
  readonly exports: Exports;
  readonly heap: Heap;
  /** The reader of the job that is running, as an hlspv_reader without its `user`. */
  findFile: (job: number, request: number) => number = () => 0;

  constructor({ module, maxMemory = MOST_MEMORY }: Program, system: System) {
    if (!(maxMemory >= LEAST_MEMORY && maxMemory <= MOST_MEMORY)) {
      throw new RangeError(`maxMemory must be from ${LEAST_MEMORY} to ${MOST_MEMORY}`);
    }
    const wasmMemory = new WebAssembly.Memory({
      initial: LEAST_MEMORY / PAGE_SIZE,
      maximum: Math.floor(maxMemory / PAGE_SIZE),
    });
    this.heap = new Heap(wasmMemory, (size) => this.exports._malloc(size));
    this.exports = createExports({
      host: createHost(this.heap, system, (job, request) => this.findFile(job, request)),
      wasmMemory,
      instantiateWasm(imports, receive) {
        const instance = new WebAssembly.Instance(module, imports);
        receive(instance);
        return instance.exports;
      },
    });
  }
}

/** Runs the command, and returns its exit status. Like a process, it gets a new memory. */
export function runCommand(program: Program, system: System, argv: string[]): number {
  const { exports, heap } = new Instance(program, system);
  try {
    return exports._main(argv.length, heap.putArguments(argv));
  } catch (thrown) {
    // This is how Emscripten leaves by _Exit.
    const { name, status } = thrown as { name?: string; status: number };
    if (name === "ExitStatus") {
      return status;
    }
    throw explainTrap(thrown);
  }
}
