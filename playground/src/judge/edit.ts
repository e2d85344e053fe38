// Judges an edit by its goal. Nothing in this folder uses the DOM, so its tests need no browser.
import type { Edit, Lesson, Verdict } from "../exercise";
import { GOALS } from "./goals";
import { Hint } from "./hint";
import { Subject, type Tools } from "./subject";

export async function judgeEdit(
  tools: Tools,
  lesson: Lesson,
  { goal }: Edit,
  source: string,
): Promise<Verdict> {
  try {
    await GOALS[goal](new Subject(tools, source), new Subject(tools, lesson.source));
    return { isRight: true, words: "Right: your shader does it." };
  } catch (error) {
    const isHint = error instanceof Hint;
    const words = isHint ? `Not yet. ${error.message}` : `It could not be checked (${error}).`;
    return { isRight: false, words };
  }
}
