// The files and streams that the module sees. disk.ts has Node's, and memory.ts has a set in memory.
import type { Picture } from "./types.js";

/** The values of FileKind, in src/platform/platform.h. */
export const FileKind = { regular: 1, folder: 2, device: 3 } as const;

/** The fields of FileFacts, in order. Those that are left out are zero. */
export type Facts = (number | bigint)[];

export interface Ownership {
  permissions: number;
  owner: number;
  group: number;
}

/** A method fails by throwing an error with one of Node's codes, such as `ENOENT`. */
export interface System {
  /** Undefined if nothing is there. */
  examine(path: string): Facts | undefined;
  /** Each read returns how many bytes there were. */
  read(path: string, offset: number, room: Uint8Array): number;
  list(folder: string): string[];
  create(path: string, bytes: Uint8Array, like?: Ownership): void;
  overwrite(path: string, bytes: Uint8Array): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
  makeFolder(path: string): void;
  followLink(path: string): string | undefined;
  resolve(path: string): string;
  print(stream: number, bytes: Uint8Array): void;
  readInput(room: Uint8Array): number;
  isTerminal(stream: number): boolean;
  variable(name: string): string | undefined;
  /** The path of the module's own file. */
  program?: string;
  decodePicture(bytes: Uint8Array): Picture;
  encodePicture(picture: Picture): Uint8Array;
}
