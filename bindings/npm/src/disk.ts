// The real files and streams of a Node.js process.
import * as fs from "node:fs";
import { createRequire } from "node:module";
import { dirname, isAbsolute } from "node:path";
import { isatty } from "node:tty";
import { fileURLToPath } from "node:url";
import { FileKind, type System } from "./system.js";

const WAIT_MILLISECONDS = 5;

/** It is loaded only for a picture, since that takes longer than compiling a shader. */
function pngCodec(): typeof import("pngjs").PNG.sync {
  return createRequire(import.meta.url)("pngjs").PNG.sync;
}

/** Repeats a read or a write until it is complete or at the end, and returns the bytes moved. */
function transfer(size: number, step: (done: number) => number): number {
  let done = 0;
  for (let count = 1; count && done < size; done += count) {
    count = whenReady(() => step(done));
  }
  return done;
}

/** Another program may have made a pipe non-blocking. Windows reports a pipe's end as an error. */
function whenReady(step: () => number): number {
  for (;;) {
    try {
      return step();
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === "EOF") {
        return 0;
      }
      if (code !== "EAGAIN") {
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAIT_MILLISECONDS);
    }
  }
}

function write(file: number, bytes: Uint8Array, offset?: number): void {
  transfer(bytes.length, (done) =>
    fs.writeSync(
      file,
      bytes,
      done,
      bytes.length - done,
      offset === undefined ? null : offset + done,
    ),
  );
}

/** Grows the file before any old byte is changed, so that a full disk leaves it as it was. */
function rewrite(file: number, bytes: Uint8Array, oldSize: number): void {
  try {
    write(file, bytes.subarray(oldSize), oldSize);
  } catch (error) {
    fs.ftruncateSync(file, oldSize);
    throw error;
  }
  fs.ftruncateSync(file, bytes.length);
  write(file, bytes.subarray(0, oldSize), 0);
}

function withFile<Value>(path: string, flags: string | number, use: (file: number) => Value) {
  const file = fs.openSync(path, flags);
  try {
    return use(file);
  } finally {
    fs.closeSync(file);
  }
}

export const disk = {
  program: fileURLToPath(new URL("hlspv.wasm", import.meta.url)),

  examine(path) {
    const facts = fs.statSync(path, { bigint: true, throwIfNoEntry: false });
    if (!facts) {
      return undefined;
    }
    const { size, mtimeNs, ctimeNs, dev, ino, nlink, mode, uid, gid } = facts;
    const kind = facts.isFile() ? "regular" : facts.isDirectory() ? "folder" : "device";
    return [FileKind[kind], size, mtimeNs, ctimeNs, dev, ino, nlink, mode & 0o777n, uid, gid];
  },

  read: (path, offset, room) =>
    withFile(path, "r", (file) =>
      transfer(room.length, (done) =>
        fs.readSync(file, room, done, room.length - done, offset ? offset + done : null),
      ),
    ),

  create: (path, bytes, like) =>
    withFile(path, "wx", (file) => {
      try {
        if (like) {
          fs.fchownSync(file, like.owner, like.group);
          fs.fchmodSync(file, like.permissions);
        }
        write(file, bytes);
      } catch (error) {
        fs.unlinkSync(path);
        throw error;
      }
    }),

  overwrite: (path, bytes) =>
    withFile(path, fs.constants.O_WRONLY, (file) => {
      const facts = fs.fstatSync(file);
      return facts.isFile() ? rewrite(file, bytes, facts.size) : write(file, bytes);
    }),

  followLink(path) {
    const target = fs.readlinkSync(path);
    return isAbsolute(target) ? target : `${dirname(path)}/${target}`;
  },

  list: (folder) => fs.readdirSync(folder),
  rename: (from, to) => fs.renameSync(from, to),
  remove: (path) => fs.unlinkSync(path),
  makeFolder: (path) => fs.mkdirSync(path),
  resolve: (path) => fs.realpathSync(path),
  print: (stream, bytes) => write(stream, bytes),
  readInput: (room) =>
    transfer(room.length, (done) => fs.readSync(0, room, done, room.length - done, null)),
  isTerminal: (stream) => isatty(stream) && process.env.TERM !== "dumb" && !process.env.NO_COLOR,
  variable: (name) => process.env[name],
  decodePicture: (bytes) => pngCodec().read(Buffer.from(bytes)),
  encodePicture: (picture) =>
    pngCodec().write({ ...picture, data: Buffer.from(picture.data) } as import("pngjs").PNG),
} satisfies System;
