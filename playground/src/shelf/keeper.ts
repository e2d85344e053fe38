// Saves what is typed, and sees that no text is lost: whatever replaces the editor's text, other
// than typing, first sets it aside. A dialog lists those texts, and brings one back.
import { element, timeOf } from "../dom";
import type { ShaderMenu } from "../menu";
import { drafts, names } from "./drafts";
import { CAUSES, type EarlierText, earlierStore, earlierTexts, setAside } from "./earlier";

interface EditedSource {
  readonly source: string;
  replace(source: string): void;
}

export class Keeper {
  private readonly dialog = element<HTMLDialogElement>("earlier");
  /** What another tab last put in the editor. That tab looks after it. */
  private fromOtherTab?: string;

  constructor(
    private readonly editor: EditedSource,
    private readonly menu: ShaderMenu,
  ) {
    drafts.watch((id, source) => id === menu.current.id && source !== null && this.follow(source));
    earlierStore.watch(() => this.show());
    element("show-earlier").addEventListener("click", () => this.dialog.showModal());
    element("delete").addEventListener("click", () => this.delete());
  }

  /** Call it after each edit. */
  save(): void {
    const { current } = this.menu;
    if (this.editor.source === current.source) {
      return;
    }
    // A tab that was asleep has missed what others stored.
    const stored = drafts.get(current.id);
    if (stored !== undefined && stored !== current.source) {
      this.keep(stored, "tab");
    }
    current.source = this.editor.source;
    element("unsaved").hidden = drafts.set(current.id, current.source);
  }

  replace(source: string): void {
    if (source !== this.editor.source) {
      const isKept = this.keep(this.editor.source, "replaced");
      if (isKept || this.mayRisk()) {
        this.editor.replace(source);
      }
    }
  }

  /** Lists the open shader's earlier texts, and every deleted shader. */
  show(): void {
    const { id } = this.menu.current;
    const texts = earlierTexts().filter(({ shader }) => shader === id || this.menu.isGone(shader));
    element("show-earlier").hidden = !texts.length;
    element("show-earlier").textContent = `Earlier texts (${texts.length})`;
    element("earlier-texts").replaceChildren(...texts.map((text) => this.itemOf(text)));
    if (!texts.length) {
      this.dialog.close();
    }
  }

  private follow(source: string): void {
    if (source !== this.editor.source && this.editor.source !== this.fromOtherTab) {
      this.keep(this.editor.source, "tab");
    }
    // First, so that the text is not saved again over what the other tab has typed since.
    this.menu.current.source = this.fromOtherTab = source;
    this.editor.replace(source);
  }

  private delete(): void {
    if (this.keep(this.editor.source, "deleted") || this.mayRisk()) {
      this.menu.deleteCurrent();
    }
  }

  /** Returns whether a reload would leave the text safe. A lesson's own shader always is. */
  private keep(source: string, cause: EarlierText["cause"]): boolean {
    const { id, lesson } = this.menu.current;
    const isSafe = source === lesson?.source || !source.trim() || setAside(id, source, cause);
    this.show();
    return isSafe;
  }

  private mayRisk(): boolean {
    return confirm("This browser stores no copy of your text, so a reload would lose it. Go on?");
  }

  private bringBack({ key, shader, source }: EarlierText): void {
    this.dialog.close();
    if (shader === this.menu.current.id) {
      this.replace(source);
      return;
    }
    if (drafts.set(shader, source)) {
      earlierStore.delete(key);
    }
    this.menu.pick(shader);
  }

  /** A deleted shader keeps its name for as long as it can be brought back. */
  private discard({ key, shader }: EarlierText): void {
    earlierStore.delete(key);
    if (this.menu.isGone(shader) && !earlierTexts().some((text) => text.shader === shader)) {
      names.delete(shader);
    }
    this.show();
    element("close-earlier").focus();
  }

  private itemOf(text: EarlierText): Node {
    const item = element<HTMLTemplateElement>("earlier-text").content.cloneNode(true) as Element;
    const part = (selector: string) => item.querySelector(selector) as HTMLElement;
    const name = text.shader === this.menu.current.id ? undefined : names.get(text.shader);
    part("h3").textContent =
      `${name ? `${name}: ` : ""}${CAUSES[text.cause]}, ${timeOf(text.time)}`;
    part("textarea").textContent = text.source;
    part(".restore").addEventListener("click", () => this.bringBack(text));
    part(".discard").addEventListener("click", () => {
      if (confirm("Discard this text for good?")) {
        this.discard(text);
      }
    });
    return item;
  }
}
