// Lessons and their exercises, as lessons.js reads them from docs/lessons.

interface Question {
  /** As HTML. */
  question: string;
  /** As HTML. */
  answer: string;
  /** The lesson's shader with the change that a prediction is about, or with an edit's solution. */
  source: string;
  /** What the page quotes the compiler as saying then. The tests check it; it judges no answer. */
  outcome: string[];
}

/** To say what will happen. */
export interface Prediction extends Question {
  kind: "predict";
  /** A number, or one word. */
  value: string;
  /** What the number counts, such as `location` or `byte`. */
  unit: string;
  /** By the wrong value that each is for. */
  hints: Record<string, string>;
  /** For any other wrong value. */
  otherHint: string;
}

/** To make something happen in the editor. */
export interface Edit extends Question {
  kind: "edit";
  /** A key of GOALS. */
  goal: string;
}

export type Exercise = Prediction | Edit;

export interface Lesson {
  id: string;
  title: string;
  /** As HTML. */
  text: string;
  source: string;
  exercises: Exercise[];
}

export interface Verdict {
  isRight: boolean;
  /** Plain text, but for `code` between backquotes. */
  words: string;
}
