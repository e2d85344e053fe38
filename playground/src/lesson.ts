// A lesson's text beside the editor, and a form for each of its exercises.
import type { Inspection } from "hlspv/editor";
import { element } from "./dom";
import { compiledAnswer, type Exercise, type Lesson, unmet } from "./exercise";
import { lessonFragment } from "./link";

interface Workbench {
  compile(source: string): Inspection | undefined;
  /** The editor's text. */
  source(): string;
  /** Replaces it, in a way that can be undone. */
  replace(source: string): void;
}

type Verdict = [isRight: boolean, words: string];

function judgePrediction(exercise: Exercise, guess: string, result: Inspection): Verdict {
  const answer = compiledAnswer(exercise, result);
  return guess.trim().toLowerCase() === answer?.toLowerCase()
    ? [true, `Right: the compiler says ${answer}.`]
    : [false, "The compiler says otherwise. Try again, or open the answer."];
}

function judgeEdit(exercise: Exercise, result: Inspection): Verdict {
  const [missing] = unmet(exercise, result);
  if (!missing) {
    return [true, "Right: your shader does it."];
  }
  return result.succeeded
    ? [false, `Not yet. The compiler should say: ${missing}`]
    : [false, "Not yet: your shader does not compile."];
}

function formOf(exercise: Exercise, workbench: Workbench): HTMLFormElement {
  const template = element<HTMLTemplateElement>("exercise").content;
  const form = template.firstElementChild?.cloneNode(true) as HTMLFormElement;
  const part = (selector: string) => form.querySelector(selector) as HTMLElement;
  const guess = part("input") as HTMLInputElement;
  const isEdit = exercise.kind === "edit";
  part("h3").textContent = isEdit ? "Edit" : "Predict";
  part(".question").innerHTML = exercise.question;
  part(".answer").innerHTML = exercise.answer;
  guess.hidden = guess.disabled = isEdit;
  part(".show").addEventListener("click", () => workbench.replace(exercise.source));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const result = workbench.compile(isEdit ? workbench.source() : exercise.source);
    const [isRight, words] = result
      ? isEdit
        ? judgeEdit(exercise, result)
        : judgePrediction(exercise, guess.value, result)
      : [false, "The compiler is not running."];
    part("output").textContent = words;
    part("output").className = isRight ? "right" : "wrong";
    (part("details") as HTMLDetailsElement).open ||= isRight;
  });
  return form;
}

export class LessonPane {
  private lesson?: Lesson;
  /** Kept, so that an answer is still there when its lesson is opened again. */
  private readonly forms = new Map<Exercise, HTMLFormElement>();

  constructor(private readonly workbench: Workbench) {
    element("reset").addEventListener("click", () => workbench.replace(this.lesson?.source ?? ""));
  }

  show(lesson?: Lesson): void {
    this.lesson = lesson;
    element("lesson").hidden = element("reset").hidden = !lesson;
    if (!lesson) {
      return;
    }
    element("lesson-title").textContent = lesson.title;
    element("lesson-text").innerHTML = lesson.text;
    element("exercises").replaceChildren(...lesson.exercises.map((each) => this.formFor(each)));
    element("lesson").scrollTop = 0;

    const next = LESSONS.at(LESSONS.indexOf(lesson) + 1);
    const link = element<HTMLAnchorElement>("next");
    link.hidden = !next;
    link.href = lessonFragment(next?.id ?? "");
    link.textContent = `Next: ${next?.title}`;
  }

  private formFor(exercise: Exercise): HTMLFormElement {
    const form = this.forms.get(exercise) ?? formOf(exercise, this.workbench);
    this.forms.set(exercise, form);
    return form;
  }
}
