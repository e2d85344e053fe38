// One exercise on the page: its question, the student's answer, and the verdict on that.
import { element } from "./dom";
import type { Exercise, Lesson, Verdict } from "./exercise";
import { judgeEdit } from "./judge/edit";
import { judgePrediction } from "./judge/prediction";
import type { Tools } from "./judge/subject";
import { answerTo, saveAnswer } from "./progress";

export interface Workbench {
  tools: Tools;
  /** The editor's text. */
  source(): string;
  /** Replaces it, in a way that can be undone. */
  replace(source: string): void;
}

/** A hint may quote the student's shader, so it is never read as HTML. */
function nodesOf(words: string): (Node | string)[] {
  const codeOf = (textContent: string) =>
    Object.assign(document.createElement("code"), { textContent });
  return words.split("`").map((part, index) => (index % 2 ? codeOf(part) : part));
}

export class ExerciseForm {
  readonly form = element<HTMLTemplateElement>("exercise").content.firstElementChild?.cloneNode(
    true,
  ) as HTMLFormElement;
  private readonly guess = this.part("input") as HTMLInputElement;
  private readonly exercise: Exercise;
  /** Counts the changes of the answer, so that a verdict that comes after one is dropped. */
  private version = 0;

  constructor(
    private readonly lesson: Lesson,
    private readonly index: number,
    private readonly workbench: Workbench,
    private readonly checked: () => void,
  ) {
    const exercise = lesson.exercises[index];
    const { guess = "", isChecked } = answerTo(lesson, index);
    this.exercise = exercise;
    this.showHeading();
    this.part(".question").innerHTML = exercise.question;
    this.part(".answer").innerHTML = exercise.answer;
    this.guess.hidden = this.guess.disabled = exercise.kind === "edit";
    this.guess.value = guess;
    if (isChecked && exercise.kind === "predict") {
      this.show(judgePrediction(exercise, this.guess.value));
    }
    this.part(".show").addEventListener("click", () => workbench.replace(exercise.source));
    this.guess.addEventListener("input", () => {
      saveAnswer(lesson, index, { guess: this.guess.value, isChecked: false });
      this.withdraw();
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.check();
    });
  }

  sourceChanged(): void {
    if (this.exercise.kind === "edit") {
      this.withdraw();
    }
  }

  private withdraw(): void {
    this.version++;
    this.part("output").replaceChildren();
    this.part("output").className = "";
  }

  private async check(): Promise<void> {
    const { exercise, lesson, workbench } = this;
    this.withdraw();
    const { version } = this;
    this.part("output").textContent = "Checking...";
    const verdict =
      exercise.kind === "edit"
        ? await judgeEdit(workbench.tools, lesson, exercise, workbench.source())
        : judgePrediction(exercise, this.guess.value);
    saveAnswer(lesson, this.index, { isChecked: true, ...(verdict.isRight && { isSolved: true }) });
    this.showHeading();
    this.checked();
    if (version === this.version) {
      this.show(verdict);
    }
  }

  private show({ isRight, words }: Verdict): void {
    this.part("output").replaceChildren(...nodesOf(words));
    this.part("output").className = isRight ? "right" : "wrong";
    (this.part("details") as HTMLDetailsElement).open ||= isRight;
  }

  private showHeading(): void {
    const kind = this.exercise.kind === "edit" ? "Edit" : "Predict";
    const { isSolved } = answerTo(this.lesson, this.index);
    this.part("h3").textContent = isSolved ? `${kind} ✓ solved` : kind;
  }

  private part(selector: string): HTMLElement {
    return this.form.querySelector(selector) as HTMLElement;
  }
}
