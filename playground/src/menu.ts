// The menu of shaders, which has the lessons' and the user's own. Opening one is a step in the
// browser's history, and the address always names the one that is open.
import { element, timeOf } from "./dom";
import type { Lesson } from "./exercise";
import type { EntryGuesser } from "./flags";
import { fragmentOf, lessonFragment, shaderIn } from "./link";
import { lastLesson } from "./progress";
import { drafts, names, openInTab, rememberOpen } from "./shelf/drafts";

export interface Shader {
  id: string;
  source: string;
  lesson?: Lesson;
  /** The fragment that it came in, if that had lost its end. */
  cutLink?: string;
}

const OWN = "own-";
const BLANK = "float4 main(float2 uv : TEXCOORD) : SV_Target\n{\n    return float4(uv, 0, 1);\n}\n";

function lessonShader(lesson: Lesson): Shader {
  return { id: lesson.id, source: drafts.get(lesson.id) ?? lesson.source, lesson };
}

function ownShaders(): Shader[] {
  const own = [...drafts.all()].filter(([id]) => id.startsWith(OWN));
  return own.sort().map(([id, source]) => ({ id, source }));
}

function newShader(source: string): Shader {
  return { id: OWN + Date.now(), source };
}

/** A shader from a link is a new one, even from the user's own link, so no draft is changed. */
function shaderOfAddress(): Shader {
  const linked = shaderIn(location.hash);
  if (!linked) {
    return lessonShader(
      LESSONS.find(({ id }) => lessonFragment(id) === location.hash) ?? lastLesson(),
    );
  }
  const cutLink = linked.isCut ? location.hash : undefined;
  const known = ownShaders().find(({ id }) => id === history.state);
  return known ?? { ...newShader(linked.source), cutLink };
}

/** If the address is rewritten during a reload, Chromium loads the older one and drops its state. */
function reloadedShader(): Shader | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const id = arrival?.type === "reload" ? openInTab() : null;
  return ownShaders().find((shader) => shader.id === id);
}

/** A link that was cut stays the address until the text is edited, so a reload warns again. */
function addressOf({ source, lesson, cutLink }: Shader): string {
  if (cutLink && shaderIn(cutLink)?.source === source) {
    return cutLink;
  }
  return lesson ? lessonFragment(lesson.id) : fragmentOf(source);
}

function titleOf({ id, source }: Shader, guess: EntryGuesser): string {
  const begun = Number(id.slice(OWN.length));
  return names.get(id) ?? `${guess(source)[0]?.entry ?? "shader"}, ${timeOf(begun)}`;
}

export class ShaderMenu {
  private readonly picker = element<HTMLSelectElement>("shaders");
  current = reloadedShader() ?? shaderOfAddress();

  constructor(
    private readonly guess: EntryGuesser,
    private readonly opened: (shader: Shader) => void,
  ) {
    element("lessons").append(...LESSONS.map(({ title, id }) => new Option(title, id)));
    this.picker.addEventListener("change", () => this.pick(this.picker.value));
    window.addEventListener("popstate", () => this.open(shaderOfAddress()));
    element("rename").addEventListener("click", () => this.rename());
    names.watch(() => this.fill());
    drafts.watch((id, source) => {
      const isListed = [...this.picker.options].some(({ value }) => value === id);
      if (source === null || !isListed) {
        this.fill();
      }
    });
  }

  open(shader: Shader): void {
    this.current = shader;
    rememberOpen(shader.id);
    this.updateAddress();
    this.fill();
    element("rename").hidden = element("delete").hidden = Boolean(shader.lesson);
    element("cut").hidden = !shader.cutLink;
    this.opened(shader);
  }

  /** Lists the user's own shaders. One that has no name goes by its entry point. */
  fill(): void {
    const shader = this.current;
    const own = ownShaders();
    if (!shader.lesson && !own.some(({ id }) => id === shader.id)) {
      own.push(shader);
    }
    const options = own.map((each) => new Option(titleOf(each, this.guess), each.id));
    element("own").replaceChildren(...options, new Option("New shader", ""));
    this.picker.value = shader.id;
  }

  /** Whether the shader was the user's own, and has been deleted. */
  isGone(id: string): boolean {
    return id.startsWith(OWN) && drafts.get(id) === undefined;
  }

  /** Opens the latest of the user's other shaders, or else the first lesson. */
  deleteCurrent(): void {
    drafts.delete(this.current.id);
    this.open(ownShaders().at(-1) ?? lessonShader(LESSONS[0]));
    this.picker.focus();
  }

  updateAddress(): void {
    history.replaceState(this.current.id, "", addressOf(this.current));
  }

  pick(id: string): void {
    const shaders = [...LESSONS.map(lessonShader), ...ownShaders()];
    const shader = shaders.find((each) => each.id === id) ?? newShader(BLANK);
    this.updateAddress();
    history.pushState(shader.id, "", addressOf(shader));
    this.open(shader);
  }

  /** An empty name brings back the one that the page makes up. */
  private rename(): void {
    const { id, source } = this.current;
    const name = prompt("A name for this shader", titleOf(this.current, this.guess))?.trim();
    if (name !== undefined) {
      name ? names.set(id, name) : names.delete(id);
      // A shader from a link has not been stored yet.
      element("unsaved").hidden = drafts.set(id, source);
      this.fill();
    }
  }
}
