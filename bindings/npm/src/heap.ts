// Copies text, bytes and words into and out of a module's memory.
import { outOfMemory } from "./error.js";
import type { Content } from "./types.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** A text up to this length is encoded straight into the memory, which is faster but wastes room. */
const LONGEST_SHORT_TEXT = 2 ** 16;

export interface Block {
  start: number;
  size: number;
}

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

  /** The leading fields of a struct, of which each is one word. */
  fieldsAt(start: number, count: number): number[] {
    const { words } = this;
    const fields = [];
    for (let index = 0; index < count; index++) {
      fields.push(words[start / 4 + index]);
    }
    return fields;
  }

  wordsAt(start: number, count: number): Uint32Array<ArrayBuffer> {
    return this.words.slice(start / 4, start / 4 + count);
  }

  textAt(start: number): string {
    return start ? textOf(this.bytes.subarray(start, this.bytes.indexOf(0, start))) : "";
  }

  optionalTextAt(start: number): string | undefined {
    return start ? this.textAt(start) : undefined;
  }

  /** Copies the content and a closing zero to a new block, which is to be freed. */
  put(content: Content): Block {
    const isShortText = typeof content === "string" && content.length <= LONGEST_SHORT_TEXT;
    const block = isShortText ? this.putText(content) : this.putBytes(bytesOf(content));
    this.bytes[block.start + block.size] = 0;
    return block;
  }

  /** Makes an `argv`, as one block that is to be freed. */
  putArguments(texts: string[]): number {
    // The table of pointers takes the place of this padding.
    const tableSize = 4 * (texts.length + 1);
    const { start } = this.put("\0".repeat(tableSize) + texts.map(checkText).join("\0"));
    const { bytes, words } = this;
    for (let index = 0, text = start + tableSize; index < texts.length; index++) {
      words[start / 4 + index] = text;
      text = bytes.indexOf(0, text) + 1;
    }
    return start;
  }

  /** A unit of UTF-16 takes at most three bytes. */
  private putText(text: string): Block {
    const room = 3 * text.length;
    const start = this.reserve(room + 1);
    return { start, size: encoder.encodeInto(text, this.view(start, room)).written };
  }

  private putBytes(bytes: Uint8Array): Block {
    const start = this.reserve(bytes.length + 1);
    this.bytes.set(bytes, start);
    return { start, size: bytes.length };
  }

  private reserve(size: number): number {
    const start = size < 2 ** 31 ? this.allocate(size) : 0;
    if (!start) {
      throw outOfMemory();
    }
    return start;
  }
}
