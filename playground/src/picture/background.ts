// Runs shaders off the page's thread. WebAssembly cannot be interrupted, so a job that must stop
// takes its worker with it, and the next job starts another.
import { wasmModule } from "../wasm";
import type { Answer, Call, JobName, Question, Reply } from "./jobs";

const MOST_SECONDS = 10;

export class Background {
  private worker?: Worker;
  private queue: Promise<unknown> = Promise.resolve();
  private running?: { since: number; stop(words: string): void };

  /** Jobs are done in order. One that fails or takes too long is rejected, in a user's words. */
  call<Name extends JobName>(name: Name, question: Question<Name>): Promise<Answer<Name>> {
    const answer = this.queue.then(async () =>
      this.post({ wasm: await wasmModule(), name, question }),
    );
    this.queue = answer.catch(() => undefined);
    return answer as Promise<Answer<Name>>;
  }

  /** Stops the job in hand, if it has run for this long. */
  abandonAfter(milliseconds: number): void {
    if (this.running && performance.now() - this.running.since >= milliseconds) {
      this.running.stop("The run was abandoned.");
    }
  }

  private post(call: Call): Promise<unknown> {
    this.worker ??= new Worker("worker.js", { type: "module" });
    const { worker } = this;
    const { promise, resolve, reject } = Promise.withResolvers();
    let timer = 0;
    const stop = (words: string) => {
      worker.onmessage = null;
      worker.terminate();
      this.worker = undefined;
      reject(new Error(words));
    };
    worker.onerror = () => stop("The runner, worker.js, could not be loaded.");
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      if (data === "begun") {
        this.running = { since: performance.now(), stop };
        const words = `The shader was stopped after ${MOST_SECONDS} seconds. Does every loop end?`;
        timer = window.setTimeout(() => stop(words), MOST_SECONDS * 1000);
      } else if ("failure" in data) {
        stop(data.failure);
      } else {
        resolve(data.answer);
      }
    };
    worker.postMessage(call);
    return promise.finally(() => {
      clearTimeout(timer);
      this.running = undefined;
    });
  }
}
