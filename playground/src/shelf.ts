// Which shader is open: a lesson's or one of the person's own. Each is a step in the history.
import { element } from "./dom";
import { drafts, openInTab, rememberOpen, saveDraft } from "./drafts";
import type { Lesson } from "./exercise";
import { targetsOf } from "./flags";
import { fragmentOf, lessonFragment, sourceOf } from "./link";

export interface Sheet {
  id: string;
  source: string;
  lesson?: Lesson;
}

const OWN = "own-";
const BLANK = "float4 main(float2 uv : TEXCOORD) : SV_Target\n{\n    return float4(uv, 0, 1);\n}\n";

function lessonSheet(lesson: Lesson): Sheet {
  return { id: lesson.id, source: drafts().get(lesson.id) ?? lesson.source, lesson };
}

function ownSheets(): Sheet[] {
  const own = [...drafts()].filter(([id]) => id.startsWith(OWN));
  return own.sort().map(([id, source]) => ({ id, source }));
}

function newSheet(source: string): Sheet {
  return { id: OWN + Date.now(), source };
}

/** A link that someone sent opens beside what is here, never over it. */
function sheetOfAddress(): Sheet {
  const source = sourceOf(location.hash);
  if (source === undefined) {
    return lessonSheet(
      LESSONS.find(({ id }) => lessonFragment(id) === location.hash) ?? LESSONS[0],
    );
  }
  const own = ownSheets();
  return (
    own.find(({ id }) => id === history.state) ??
    own.find((sheet) => sheet.source === source) ??
    newSheet(source)
  );
}

/** If the address is rewritten during a reload, Chromium loads the older one and drops its state. */
function reloadedSheet(): Sheet | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const id = arrival?.type === "reload" ? openInTab() : null;
  return ownSheets().find((sheet) => sheet.id === id);
}

function addressOf({ source, lesson }: Sheet): string {
  return lesson ? lessonFragment(lesson.id) : fragmentOf(source);
}

function titleOf({ id, source }: Sheet): string {
  const begun = new Date(Number(id.slice(OWN.length)));
  const time = begun.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${targetsOf(source)[0]?.entry ?? "shader"}, ${time}`;
}

export class Shelf {
  private readonly picker = element<HTMLSelectElement>("shaders");
  current = reloadedSheet() ?? sheetOfAddress();

  constructor(private readonly opened: (sheet: Sheet) => void) {
    element("lessons").append(...LESSONS.map(({ title, id }) => new Option(title, id)));
    this.picker.addEventListener("change", () => this.pick(this.picker.value));
    window.addEventListener("popstate", () => this.open(sheetOfAddress()));
  }

  open(sheet: Sheet): void {
    this.current = sheet;
    rememberOpen(sheet.id);
    this.updateAddress();
    const own = ownSheets();
    if (!sheet.lesson && !own.some(({ id }) => id === sheet.id)) {
      own.push(sheet);
    }
    const options = own.map((each) => new Option(titleOf(each), each.id));
    element("own").replaceChildren(...options, new Option("New shader", ""));
    this.picker.value = sheet.id;
    this.opened(sheet);
  }

  /** Returns whether the browser stored it. */
  save(source: string): boolean {
    this.current.source = source;
    return saveDraft(this.current.id, source);
  }

  updateAddress(): void {
    history.replaceState(this.current.id, "", addressOf(this.current));
  }

  private pick(id: string): void {
    const sheets = [...LESSONS.map(lessonSheet), ...ownSheets()];
    const sheet = sheets.find((each) => each.id === id) ?? newSheet(BLANK);
    this.updateAddress();
    history.pushState(sheet.id, "", addressOf(sheet));
    this.open(sheet);
  }
}
