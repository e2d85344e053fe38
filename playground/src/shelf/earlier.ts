// Texts that were set aside when something other than typing took their place. They are kept
// until the user discards them.
import { Store } from "./store";

export const CAUSES = {
  replaced: "Replaced",
  tab: "Changed in another tab",
  deleted: "Deleted",
};

export interface EarlierText {
  key: string;
  /** The id of the shader that it was the text of. */
  shader: string;
  cause: keyof typeof CAUSES;
  time: number;
  source: string;
}

export const earlierStore = new Store("hlspv-earlier:");

/** The latest comes first. */
export function earlierTexts(): EarlierText[] {
  const texts = [...earlierStore.all()].map(([key, source]) => {
    const [time, cause, shader] = key.split(" ");
    return { key, shader, cause, time: Number(time), source } as EarlierText;
  });
  return texts.sort((left, right) => right.time - left.time);
}

/** Returns whether the browser stored it. A text that is set aside twice is listed once. */
export function setAside(shader: string, source: string, cause: EarlierText["cause"]): boolean {
  const texts = earlierTexts();
  const time = Math.max(Date.now(), (texts.at(0)?.time ?? 0) + 1);
  if (!earlierStore.set(`${time} ${cause} ${shader}`, source)) {
    return false;
  }
  for (const twin of texts.filter((text) => text.shader === shader && text.source === source)) {
    earlierStore.delete(twin.key);
  }
  return true;
}
