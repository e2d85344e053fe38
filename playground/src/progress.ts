// How far a student has come: each answer, and the place where they stopped. It is kept in this
// browser alone, an exercise to a key, so that two tabs never undo each other's work.
import type { Lesson } from "./exercise";
import { Store } from "./shelf/store";

export interface Answer {
  /** It has once been right. That stands, although the next exercise changes the shader again. */
  isSolved?: boolean;
  /** A prediction, as it was typed. */
  guess?: string;
  /** The guess has not changed since it was checked. */
  isChecked?: boolean;
}

export interface Place {
  lesson?: string;
  /** How far the lesson's column is scrolled, in a wide window. */
  column?: number;
  /** How far the page is, in a narrow one. */
  page?: number;
}

const store = new Store("hlspv-progress:");

function read(key: string): object {
  try {
    return { ...JSON.parse(store.get(key) ?? "{}") };
  } catch {
    return {};
  }
}

function write(key: string, value: object): void {
  store.set(key, JSON.stringify(value));
}

export function answerTo(lesson: Lesson, index: number): Answer {
  return read(`${lesson.id}/${index}`);
}

export function saveAnswer(lesson: Lesson, index: number, change: Answer): void {
  write(`${lesson.id}/${index}`, { ...answerTo(lesson, index), ...change });
}

export function lastPlace(): Place {
  return read("place");
}

export function savePlace(place: Place): void {
  write("place", place);
}

export function lastLesson(): Lesson {
  return LESSONS.find(({ id }) => id === lastPlace().lesson) ?? LESSONS[0];
}

/** The lesson's title in the menu, with how much of it is solved. */
export function titleWithProgress(lesson: Lesson): string {
  const { title, exercises } = lesson;
  const solved = exercises.filter((_, index) => answerTo(lesson, index).isSolved).length;
  const progress = solved === exercises.length ? "✓ done" : `(${solved} of ${exercises.length})`;
  return solved ? `${title} ${progress}` : title;
}
