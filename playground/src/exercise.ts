// Lessons and their exercises, and how an answer is judged: always by compiling.
import type { Inspection } from "hlspv/editor";

export interface Exercise {
  /** To say what will happen, or to make something happen in the editor. */
  kind: "predict" | "edit";
  /** As HTML. */
  question: string;
  /** As HTML. */
  answer: string;
  /** The lesson's shader with the change that a prediction is about, or with an edit's solution. */
  source: string;
  /** Parts of what the compiler then says. `...` is any text, and a prediction fills in `«»`. */
  outcome: string[];
}

export interface Lesson {
  id: string;
  title: string;
  /** As HTML. */
  text: string;
  source: string;
  exercises: Exercise[];
}

const BLANK = /«(.*)»/;

function patternOf(line: string): RegExp {
  const literal = line.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
  const pattern = literal
    .replaceAll("\\.\\.\\.", ".*")
    .replace(/ +/g, " +")
    .replace(BLANK, "(\\w+)");
  return new RegExp(`${pattern}(?!\\w)`);
}

function allSaid({ messages, listings }: Inspection): string {
  return [messages, listings.mapping.text, listings.spirv.text].join("\n");
}

/** The lines of the outcome that this result lacks. */
export function unmet({ outcome }: Exercise, result: Inspection): string[] {
  return outcome.filter((line) => !patternOf(line).test(allSaid(result)));
}

/** What the lesson's page says belongs in a prediction's blank. */
export function statedAnswer({ outcome }: Exercise): string | undefined {
  return outcome[0].match(BLANK)?.[1];
}

/** What the compiler puts in that blank. */
export function compiledAnswer({ outcome }: Exercise, result: Inspection): string | undefined {
  return allSaid(result).match(patternOf(outcome[0]))?.[1];
}
