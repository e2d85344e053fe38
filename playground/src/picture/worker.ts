// The worker's thread. It does one job for each message, and says when it begins and how it ended.
import { type Compiler, load } from "hlspv";
import { type Call, JOBS, type Reply } from "./jobs";

/** A phone ends a page that takes much more. */
const MOST_MEMORY = 2 ** 29;

let compiler: Compiler | undefined;

function reply(message: Reply): void {
  postMessage(message);
}

addEventListener("message", async ({ data }: MessageEvent<Call>) => {
  try {
    compiler ??= await load({ wasm: data.wasm, maxMemory: MOST_MEMORY });
    reply("begun");
    reply({ answer: JOBS[data.name](compiler, data.question as never) });
  } catch (error) {
    reply({ failure: `The runner stopped: ${error}` });
  }
});
