// Pictures as the runner writes them: comparing two, and choosing what of one to show.
import type { Picture } from "hlspv";

export interface NamedPicture extends Picture {
  /** Of its render target or its storage texture. */
  name: string;
}

export const CHANNELS = ["colour", "red", "green", "blue", "alpha"] as const;
export type Channel = (typeof CHANNELS)[number];

interface Drawn {
  pictures: NamedPicture[];
}

function wordsOf({ data }: Picture): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset, data.length / 4);
}

/** The depth buffer is there to hide surfaces. It is shown only where nothing else is drawn. */
export function shownPictures({ pictures }: Drawn): NamedPicture[] {
  const others = pictures.filter(({ name }) => name !== "SV_Depth");
  return others.length ? others : pictures;
}

/** Over all the targets. Undefined unless both runs drew pictures of the same sizes. */
export function differingPixels(left: Drawn, right: Drawn): number | undefined {
  const [lefts, rights] = [left, right].map((run) => shownPictures(run).map(wordsOf));
  if (!lefts.length || lefts.some((words, at) => words.length !== rights[at]?.length)) {
    return undefined;
  }
  let count = 0;
  for (const [at, words] of lefts.entries()) {
    for (let pixel = 0; pixel < words.length; pixel++) {
      count += Number(words[pixel] !== rights[at][pixel]);
    }
  }
  return count;
}

/** Opaque, as a window shows it; a canvas would also lose the colour under a low alpha. */
export function visiblePixels({ data }: Picture, channel: Channel): Uint8ClampedArray<ArrayBuffer> {
  const pixels = new Uint8ClampedArray(data);
  const only = CHANNELS.indexOf(channel) - 1;
  for (let at = 0; at < pixels.length; at += 4) {
    if (only >= 0) {
      pixels.fill(data[at + only], at, at + 3);
    }
    pixels[at + 3] = 255;
  }
  return pixels;
}
