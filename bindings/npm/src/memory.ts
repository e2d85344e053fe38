// Files and streams in memory. The working folder is the root, and a folder exists if it has been
// made or holds a file. A picture is stored as plain pixels, so that a page needs no codec.
import { bytesOf, textOf } from "./heap.js";
import { type Facts, FileKind, type System } from "./system.js";
import type { ByPath, CommandResult, Content, Picture } from "./types.js";

/** A picture's file has this word, its width and its height, and then the pixels. */
const PICTURE_MARK = 0x414247ff;
const PICTURE_HEADER_SIZE = 12;
const STANDARD_ERROR = 2;

export function filesOf<File>(files: ByPath<File>): Iterable<[string, File]> {
  return files instanceof Map ? files : Object.entries(files);
}

function fail(code: string, message = code): never {
  throw Object.assign(new Error(message), { code });
}

/** The path from the root, with no `.` or `..`. */
function tidy(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === "..") {
      parts.pop();
    } else if (part && part !== ".") {
      parts.push(part);
    }
  }
  return parts.join("/");
}

function pictureIn(bytes: Uint8Array) {
  const header = bytes.slice(0, PICTURE_HEADER_SIZE);
  const [mark, width, height] = new Uint32Array(header.buffer, 0, header.length >> 2);
  const pixels = bytes.subarray(PICTURE_HEADER_SIZE);
  return mark === PICTURE_MARK && pixels.length === 4 * width * height
    ? { width, height, data: new Uint8ClampedArray(pixels) }
    : undefined;
}

export class MemorySystem implements System {
  private readonly files = new Map<string, Uint8Array>();
  private readonly folders = new Set([""]);
  private readonly written = new Map<string, Uint8Array<ArrayBuffer>>();
  private stdout = "";
  private stderr = "";

  constructor(files: ByPath<Content | Picture> = {}) {
    for (const [path, file] of filesOf(files)) {
      const isPicture = typeof file === "object" && "width" in file;
      this.add(tidy(path), isPicture ? this.encodePicture(file) : bytesOf(file));
    }
  }

  /** What has been printed and written. */
  result(status: number): CommandResult {
    const { stdout, stderr } = this;
    const result: CommandResult = { status, stdout, stderr, files: new Map(), pictures: new Map() };
    for (const [path, bytes] of this.written) {
      const picture = pictureIn(bytes);
      if (picture) {
        result.pictures.set(path, picture);
      } else {
        result.files.set(path, bytes);
      }
    }
    return result;
  }

  examine(path: string): Facts | undefined {
    const file = this.files.get(tidy(path));
    const folder = this.folders.has(tidy(path)) ? [FileKind.folder] : undefined;
    return file ? [FileKind.regular, file.length] : folder;
  }

  read(path: string, offset: number, room: Uint8Array): number {
    const bytes = this.file(path).subarray(offset, offset + room.length);
    room.set(bytes);
    return bytes.length;
  }

  list(path: string): string[] {
    const folder = tidy(path);
    const prefix = folder && `${folder}/`;
    return [...(this.folders.has(folder) ? this.folders : fail("ENOENT")), ...this.files.keys()]
      .filter((other) => other.startsWith(prefix))
      .map((other) => other.slice(prefix.length))
      .filter((name) => name && !name.includes("/"));
  }

  create(path: string, bytes: Uint8Array): void {
    if (this.examine(path)) {
      fail("EEXIST");
    }
    this.overwrite(path, bytes);
  }

  overwrite(path: string, bytes: Uint8Array): void {
    if (this.folders.has(tidy(path))) {
      fail("EISDIR", "it is a folder");
    }
    const copy = new Uint8Array(bytes);
    this.add(tidy(path), copy);
    this.written.set(tidy(path), copy);
  }

  rename(from: string, to: string): void {
    this.overwrite(to, this.file(from));
    this.remove(from);
  }

  remove(path: string): void {
    this.file(path);
    this.files.delete(tidy(path));
    this.written.delete(tidy(path));
  }

  makeFolder(path: string): void {
    this.folders.add(tidy(path));
  }

  followLink(): undefined {
    return undefined;
  }

  resolve(path: string): string {
    return this.examine(path) ? `/${tidy(path)}` : fail("ENOENT");
  }

  print(stream: number, bytes: Uint8Array): void {
    this[stream === STANDARD_ERROR ? "stderr" : "stdout"] += textOf(bytes);
  }

  readInput(): number {
    return 0;
  }

  isTerminal(): boolean {
    return false;
  }

  variable(): undefined {
    return undefined;
  }

  decodePicture(bytes: Uint8Array): Picture {
    return pictureIn(bytes) ?? fail("EINVAL", "in memory, give it as { width, height, data }");
  }

  encodePicture({ width, height, data }: Picture): Uint8Array {
    if (!(width >= 1 && height >= 1 && data.length === 4 * width * height)) {
      throw new RangeError(`a picture of ${width}x${height} cannot have ${data.length} bytes`);
    }
    const bytes = new Uint8Array(PICTURE_HEADER_SIZE + data.length);
    new Uint32Array(bytes.buffer).set([PICTURE_MARK, width, height]);
    bytes.set(data, PICTURE_HEADER_SIZE);
    return bytes;
  }

  private file(path: string): Uint8Array {
    return this.files.get(tidy(path)) ?? fail("ENOENT");
  }

  private add(path: string, bytes: Uint8Array): void {
    this.files.set(path, bytes);
    for (const { index } of path.matchAll(/\//g)) {
      this.folders.add(path.slice(0, index));
    }
  }
}
