// What the package exports everywhere. node.ts and browser.ts each add their own `load`.
export type { Compiler } from "./compiler.js";
export { CompileError, type ErrorKind } from "./error.js";
export type { Reflection } from "./reflection.js";
export type * from "./types.js";
