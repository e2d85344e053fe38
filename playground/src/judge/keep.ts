// What most goals ask besides their own property: that the rest of the shader still works.
import { need } from "./hint";
import { nameOf, type Stage, type Subject, semanticOf, type Values } from "./subject";

export type Goal = (yours: Subject, original: Subject) => Promise<void>;

/** Seeded inputs depend on semantics and on the names of uniforms, and not on any order or layout. */
export const SEEDED = ["--seed", "2"];
/** Those lie near 0 to 1, where a `saturate` changes nothing. These are far outside. */
const SEEDED_LARGE = ["--seed", "3"];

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
      // Without 16-bit types, `half` is another word for `float`.
      const type = yours.capabilities.some((name) => name.endsWith("16"))
        ? now.type
        : now.type.replace(/^half/, "float");
      need(type === old.type, `Keep ${what} a \`${old.type}\`. Yours is \`${now.type}\`.`);
    }
  }
}

/** On the same inputs, each output is what the lesson's shader makes it. */
export async function keepValues(
  yours: Subject,
  original: Subject,
  stage: Stage,
  { flags = [] as string[], advice = "Leave what the shader computes as it was." } = {},
): Promise<void> {
  for (const seeded of [SEEDED, SEEDED_LARGE]) {
    const expected = await original.values(stage, [...seeded, ...flags]);
    const changed = changedOutput(await yours.values(stage, [...seeded, ...flags]), expected);
    const output = original.entry(stage).outputs.find((one) => semanticOf(one) === changed);
    const what = output?.name?.includes(".") ? `\`${nameOf(output)}\`` : "result";
    need(!changed, `The ${stage} shader's ${what} no longer gets the value that it had. ${advice}`);
  }
}
