// The choices of stage and entry above the editor. They show the shader's flags, and edit them.
import { element } from "./dom";
import { type EntryGuesser, type Target, targetOf } from "./flags";

export class Controls {
  private readonly stage = element<HTMLSelectElement>("stage");
  private readonly entry = element<HTMLSelectElement>("entry");
  private targets: Target[] = [];

  constructor(
    private readonly guess: EntryGuesser,
    chose: (target: Target) => void,
  ) {
    this.stage.addEventListener("change", () => chose(this.choice("stage")));
    this.entry.addEventListener("change", () => chose(this.choice("entry")));
  }

  show(source: string): void {
    const target = targetOf(source, this.guess);
    this.targets = this.guess(source);
    const entries = target
      ? [target, ...this.targets].map(({ entry }) => entry)
      : ["as in the flags"];
    this.entry.replaceChildren(...[...new Set(entries)].map((entry) => new Option(entry)));
    this.stage.value = target?.stage ?? "";
    this.stage.disabled = this.entry.disabled = !target;
  }

  /** Choosing an entry brings its stage along, and choosing a stage its entry. */
  private choice(changed: keyof Target): Target {
    const shown = { stage: this.stage.value, entry: this.entry.value };
    return this.targets.find((target) => target[changed] === shown[changed]) ?? shown;
  }
}
