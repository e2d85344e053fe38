// What the worker can be asked to do. Each job takes the compiler and then one message.
import type { Compiler, Content, Picture } from "hlspv";
import { perform } from "./perform";

export interface Command {
  /** The arguments of `hlspv`, such as `run` and its flags. */
  words: string[];
  files: Record<string, Content | Picture>;
}

export const JOBS = {
  command: (compiler: Compiler, { words, files }: Command) => compiler.command(words, files),
  perform,
};

export type JobName = keyof typeof JOBS;
export type Question<Name extends JobName> = Parameters<(typeof JOBS)[Name]>[1];
export type Answer<Name extends JobName> = ReturnType<(typeof JOBS)[Name]>;

export interface Call {
  wasm: WebAssembly.Module;
  name: JobName;
  question: unknown;
}

export type Reply = "begun" | { answer: unknown } | { failure: string };
