// The choices above the editor: stage, entry, shader model, linking and flags. They hold nothing
// of their own. Each shows the shader's `// hlspv:` comment, and edits it.
import type { Entry } from "hlspv/editor";
import { element, setOptions } from "../dom";
import { type Edit, type EntryGuesser, type Flags, flagsOf, restate } from "../flags";
import { Switches } from "./switches";
import {
  linked,
  PIPELINE,
  unlinked,
  withEntry,
  withLinkedStage,
  withModel,
  withStage,
} from "./targets";

const MODELS = Array.from({ length: 10 }, (_, minor) => `6_${minor}`);

interface EditedSource {
  readonly source: string;
  edit(change: Edit): void;
}

type Choice = (flags: Flags, value: string, functions: Entry[]) => Flags;

export class Controls {
  private readonly stage = element<HTMLSelectElement>("stage");
  private readonly entry = element<HTMLSelectElement>("entry");
  private readonly model = element<HTMLSelectElement>("model");
  private readonly link = element<HTMLInputElement>("link");
  private readonly linkedEntries = new Map(PIPELINE.map((stage) => [stage, this.menuFor(stage)]));
  private readonly switches = new Switches((others) =>
    this.change((flags) => ({ ...flags, others })),
  );

  constructor(
    private readonly guess: EntryGuesser,
    private readonly editor: EditedSource,
  ) {
    this.listen(this.stage, withStage);
    this.listen(this.entry, withEntry);
    this.listen(this.model, withModel);
    this.listen(this.link, (flags, _, functions) =>
      this.link.checked ? linked(flags, functions) : unlinked(flags),
    );
  }

  show(): void {
    const { source } = this.editor;
    const flags = flagsOf(source, this.guess);
    element<HTMLFieldSetElement>("targets").disabled = !flags;
    element<HTMLFieldSetElement>("flags").disabled = !flags;
    if (!flags) {
      return;
    }
    const functions = this.guess(source);
    const names = [...new Set(functions.map(({ entry }) => entry))];
    const [{ stage, entry, model }] = flags.targets;
    this.stage.value = stage;
    setOptions(this.entry, names, entry);
    setOptions(this.model, MODELS, model);
    this.showLinking(flags, functions, names);
    this.switches.show(flags.others);
  }

  /** A pipeline has a menu for each stage that it has, or that a function seems to be for. */
  private showLinking(flags: Flags, functions: Entry[], names: string[]): void {
    const { isLinked, targets } = flags;
    this.link.checked = isLinked;
    this.link.disabled = !isLinked && !linked(flags, functions).targets.length;
    element("single").hidden = isLinked;
    element("pipeline").hidden = !isLinked;
    const offered = ["vs", "ps", ...[...targets, ...functions].map(({ stage }) => stage)];
    for (const [stage, menu] of this.linkedEntries) {
      const entry = targets.find((target) => target.stage === stage)?.entry ?? "";
      setOptions(menu, names, entry, "none");
      menu.options[0].disabled = targets.length === 1 && entry !== "";
      (menu.parentElement as HTMLElement).hidden = !offered.includes(stage);
    }
  }

  private menuFor(stage: string): HTMLSelectElement {
    const menu = document.createElement("select");
    const label = document.createElement("label");
    label.append(`${this.stage.querySelector(`[value=${stage}]`)?.textContent} `, menu);
    element("pipeline").append(label);
    this.listen(menu, (flags, entry) => withLinkedStage(flags, stage, entry));
    return menu;
  }

  private listen(control: HTMLSelectElement | HTMLInputElement, choice: Choice): void {
    control.addEventListener("change", () =>
      this.change((flags) => choice(flags, control.value, this.guess(this.editor.source))),
    );
  }

  private change(revise: (flags: Flags) => Flags): void {
    const { source } = this.editor;
    const flags = flagsOf(source, this.guess);
    if (flags) {
      this.editor.edit(restate(source, revise(flags)));
      this.show();
    }
  }
}
