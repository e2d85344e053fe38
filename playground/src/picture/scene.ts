// What a lesson says about its picture. docs/playground.md describes how it is written.
import type { MeshName } from "./meshes";

/** A shader that draws what the student's should. It is the lesson's own, with some changes. */
export interface Goal {
  caption: string;
  /** Each key is text of the lesson's shader, and its value takes its place. */
  changes: Record<string, string>;
}

export interface Scene {
  mesh?: MeshName;
  /** What the inputs start with, by their labels, as `--set` takes it. */
  values?: Record<string, string>;
  /** What the shader's picture is compared with. */
  beside?: "apart" | "C struct" | Goal;
}

export function goalSource(source: string, { changes }: Goal): string {
  return Object.entries(changes).reduce((text, [old, fresh]) => text.replace(old, fresh), source);
}

/** A scene is JSON in a comment of the lesson's text. A lesson with nothing to see has none. */
export function sceneOf(text: string): Scene | undefined {
  const json = text.match(/<!-- picture (.*?) -->/s)?.[1];
  return json ? JSON.parse(json) : undefined;
}
