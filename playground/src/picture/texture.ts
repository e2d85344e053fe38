// Reads a user's picture file, in any format that the browser knows. It never leaves the page.
import type { Picture } from "hlspv";

/** The runner makes every mip level for each run, which for a photograph would take seconds. */
const LONGEST_SIDE = 512;

export async function textureOf(file: Blob): Promise<Picture> {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: "none" });
  const scale = Math.min(LONGEST_SIDE / Math.max(bitmap.width, bitmap.height), 1);
  const [width, height] = [bitmap.width, bitmap.height].map((side) => Math.ceil(side * scale));
  const context = new OffscreenCanvas(width, height).getContext("2d");
  if (!context) {
    throw new Error("there is no canvas");
  }
  context.drawImage(bitmap, 0, 0, width, height);
  return { width, height, data: context.getImageData(0, 0, width, height).data };
}
