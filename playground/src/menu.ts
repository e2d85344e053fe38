// The menu of shaders, which has the lessons' and the user's own. Opening one is a step in the
// browser's history, and the address always names the one that is open.
import { element } from "./dom";
import { drafts, openInTab, rememberOpen, saveDraft } from "./drafts";
import type { Lesson } from "./exercise";
import type { EntryGuesser } from "./flags";
import { fragmentOf, lessonFragment, sourceOf } from "./link";

export interface Shader {
  id: string;
  source: string;
  lesson?: Lesson;
}

const OWN = "own-";
const BLANK = "float4 main(float2 uv : TEXCOORD) : SV_Target\n{\n    return float4(uv, 0, 1);\n}\n";

function lessonShader(lesson: Lesson): Shader {
  return { id: lesson.id, source: drafts().get(lesson.id) ?? lesson.source, lesson };
}

function ownShaders(): Shader[] {
  const own = [...drafts()].filter(([id]) => id.startsWith(OWN));
  return own.sort().map(([id, source]) => ({ id, source }));
}

function newShader(source: string): Shader {
  return { id: OWN + Date.now(), source };
}

/** A shader from a link becomes a new one of the user's own, and never replaces a draft. */
function shaderOfAddress(): Shader {
  const source = sourceOf(location.hash);
  if (source === undefined) {
    return lessonShader(
      LESSONS.find(({ id }) => lessonFragment(id) === location.hash) ?? LESSONS[0],
    );
  }
  const own = ownShaders();
  return (
    own.find(({ id }) => id === history.state) ??
    own.find((shader) => shader.source === source) ??
    newShader(source)
  );
}

/** If the address is rewritten during a reload, Chromium loads the older one and drops its state. */
function reloadedShader(): Shader | undefined {
  const [arrival] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  const id = arrival?.type === "reload" ? openInTab() : null;
  return ownShaders().find((shader) => shader.id === id);
}

function addressOf({ source, lesson }: Shader): string {
  return lesson ? lessonFragment(lesson.id) : fragmentOf(source);
}

function titleOf({ id, source }: Shader, guess: EntryGuesser): string {
  const begun = new Date(Number(id.slice(OWN.length)));
  const time = begun.toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return `${guess(source)[0]?.entry ?? "shader"}, ${time}`;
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
  }

  open(shader: Shader): void {
    this.current = shader;
    rememberOpen(shader.id);
    this.updateAddress();
    this.fill();
    this.opened(shader);
  }

  /** Lists the user's own shaders. Each is named after its entry point, once the compiler can say. */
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

  /** Returns whether the browser stored it. */
  save(source: string): boolean {
    this.current.source = source;
    return saveDraft(this.current.id, source);
  }

  updateAddress(): void {
    history.replaceState(this.current.id, "", addressOf(this.current));
  }

  private pick(id: string): void {
    const shaders = [...LESSONS.map(lessonShader), ...ownShaders()];
    const shader = shaders.find((each) => each.id === id) ?? newShader(BLANK);
    this.updateAddress();
    history.pushState(shader.id, "", addressOf(shader));
    this.open(shader);
  }
}
