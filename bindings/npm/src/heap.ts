// Copies text, bytes and words into and out of a module's memory.
import { outOfMemory } from "./error.js";
import type { Content } from "./types.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export function bytesOf(content: Content): Uint8Array {
  if (typeof content === "string") {
    return encoder.encode(content);
  }
  if (!ArrayBuffer.isView(content)) {
    throw new TypeError(`a file must be a string or a Uint8Array, and ${content} is neither`);
  }
  return new Uint8Array(content.buffer, content.byteOffset, content.byteLength);
}

export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** C would take a zero for the end of the text. */
export function checkText(text: string): string {
  if (typeof text !== "string" || text.includes("\0")) {
    throw new TypeError(`${JSON.stringify(text)} must be a string with no zero character`);
  }
  return text;
}

export class Heap {
  #bytes = new Uint8Array();
  #words = new Uint32Array();

  constructor(
    readonly memory: WebAssembly.Memory,
    private readonly allocate: (size: number) => number,
  ) {}

  /** A view is emptied when the memory grows, so none may be kept across a call of the module. */
  get bytes(): Uint8Array<ArrayBuffer> {
    if (!this.#bytes.length) {
      this.#bytes = new Uint8Array(this.memory.buffer);
    }
    return this.#bytes;
  }

  get words(): Uint32Array<ArrayBuffer> {
    if (!this.#words.length) {
      this.#words = new Uint32Array(this.memory.buffer);
    }
    return this.#words;
  }

  view(start: number, size: number): Uint8Array<ArrayBuffer> {
    return this.bytes.subarray(start, start + size);
  }

  /** Copies an array of words, or the leading fields of a struct, of which each is one word. */
  wordsAt(start: number, count: number): Uint32Array<ArrayBuffer> {
    return this.words.slice(start / 4, start / 4 + count);
  }

  textAt(start: number): string {
    return start ? textOf(this.bytes.subarray(start, this.bytes.indexOf(0, start))) : "";
  }

  optionalTextAt(start: number): string | undefined {
    return start ? this.textAt(start) : undefined;
  }

  /** Copies the bytes and a closing zero to a new block, which is to be freed. */
  put(content: Content): number {
    const bytes = bytesOf(content);
    const start = this.reserve(bytes.length + 1);
    this.bytes.set(bytes, start);
    this.bytes[start + bytes.length] = 0;
    return start;
  }

  /** Makes an `argv`, as one block that is to be freed. */
  putArguments(texts: string[]): number {
    const joined = encoder.encode(texts.map((text) => `${checkText(text)}\0`).join(""));
    const tableSize = 4 * (texts.length + 1);
    const table = this.reserve(tableSize + joined.length);
    this.bytes.set(joined, table + tableSize);
    for (let index = 0, offset = 0; index < texts.length; index++) {
      this.words[table / 4 + index] = table + tableSize + offset;
      offset = joined.indexOf(0, offset) + 1;
    }
    this.words[table / 4 + texts.length] = 0;
    return table;
  }

  private reserve(size: number): number {
    const start = size < 2 ** 31 ? this.allocate(size) : 0;
    if (!start) {
      throw outOfMemory();
    }
    return start;
  }
}
