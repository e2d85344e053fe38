// A lesson's text beside the editor, with its exercises, and the student's place in it.
import { element } from "./dom";
import type { Lesson } from "./exercise";
import { ExerciseForm, type Workbench } from "./exercise-form";
import { lessonFragment } from "./link";
import { lastPlace, savePlace, titleWithProgress } from "./progress";

function showProgress(): void {
  for (const option of element("lessons").querySelectorAll("option")) {
    const lesson = LESSONS.find(({ id }) => id === option.value);
    option.text = lesson ? titleWithProgress(lesson) : option.text;
  }
}

export class LessonPane {
  private readonly column = element("lesson");
  private lesson?: Lesson;
  private forms: ExerciseForm[] = [];

  constructor(private readonly workbench: Workbench) {
    // Every lesson has the same page, so the browser would bring back the place in another one.
    history.scrollRestoration = "manual";
    element("reset").addEventListener("click", () => workbench.replace(this.lesson?.source ?? ""));
    window.addEventListener("scroll", () => this.rememberPlace());
    this.column.addEventListener("scroll", () => this.rememberPlace());
    window.addEventListener("storage", showProgress);
  }

  show(lesson?: Lesson): void {
    const cameByLink = this.column.contains(document.activeElement);
    this.lesson = lesson;
    this.column.hidden = element("reset").hidden = !lesson;
    showProgress();
    if (!lesson) {
      return;
    }
    this.forms = lesson.exercises.map(
      (_, index) => new ExerciseForm(lesson, index, this.workbench, showProgress),
    );
    element("lesson-title").textContent = lesson.title;
    element("lesson-text").innerHTML = lesson.text;
    element("exercises").replaceChildren(...this.forms.map(({ form }) => form));

    const next = LESSONS.at(LESSONS.indexOf(lesson) + 1);
    const link = element<HTMLAnchorElement>("next");
    link.hidden = !next;
    link.href = lessonFragment(next?.id ?? "");
    link.textContent = `Next: ${next?.title}`;

    const { column = 0, page = 0 } = lastPlace().lesson === lesson.id ? lastPlace() : {};
    this.column.scrollTop = column;
    window.scrollTo(0, page);
    this.rememberPlace();
    if (cameByLink) {
      element("lesson-title").tabIndex = -1;
      element("lesson-title").focus({ preventScroll: true });
    }
  }

  /** A verdict on an edit is about the shader as it was. */
  sourceChanged(): void {
    for (const form of this.forms) {
      form.sourceChanged();
    }
  }

  private rememberPlace(): void {
    if (this.lesson) {
      savePlace({ lesson: this.lesson.id, column: this.column.scrollTop, page: window.scrollY });
    }
  }
}
