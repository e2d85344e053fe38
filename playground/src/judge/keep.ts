// What most goals ask besides their own property: that the rest of the shader still works.
import { need } from "./hint";
import { nameOf, type Stage, type Subject, semanticOf, type Values } from "./subject";

export type Goal = (yours: Subject, original: Subject) => Promise<void>;

/** Seeded inputs depend on semantics and on the names of uniforms, and not on any order or layout. */
export const SEEDED = ["--seed", "2"];

/** Arithmetic in another order may round in another way. */
export function areNear(left: number[] | undefined, right: number[]): boolean {
  const isNear = (value: number, at: number) =>
    Math.abs(value - right[at]) <= 1e-4 * (1 + Math.abs(right[at]));
  return left?.length === right.length && left.every(isNear);
}

/** The first output that has other values than it should. */
export function changedOutput(yours: Values, expected: Values): string | undefined {
  return [...expected].find(([name, values]) => !areNear(yours.get(name), values))?.[0];
}

/** Each input and output keeps its semantic and its type. Names and order are free. */
export function keepVaryings(yours: Subject, original: Subject, stage: Stage): void {
  for (const side of ["inputs", "outputs"] as const) {
    for (const semantic of new Set(original.entry(stage)[side].map(semanticOf))) {
      const old = original.varying(stage, side, semantic);
      const now = yours.entry(stage)[side].find((one) => semanticOf(one) === semantic);
      const what = `the ${side.slice(0, -1)} \`${nameOf(old)} : ${semantic}\``;
      need(now, `Keep ${what}, with that semantic: the rest of the pipeline relies on it.`);
      need(now.type === old.type, `Keep ${what} a \`${old.type}\`. Yours is \`${now.type}\`.`);
    }
  }
}

/** On the same inputs, each output is what the lesson's shader makes it. */
export async function keepValues(
  yours: Subject,
  original: Subject,
  stage: Stage,
  { flags = SEEDED, files = {}, advice = "" } = {},
): Promise<void> {
  const expected = await original.values(stage, flags, files);
  const changed = changedOutput(await yours.values(stage, flags, files), expected);
  const hint = `The ${stage} shader's \`${changed}\` no longer gets the value that it had.`;
  need(!changed, `${hint} ${advice || "Leave what the shader computes as it was."}`);
}
