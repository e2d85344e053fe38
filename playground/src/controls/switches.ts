// The panel of flags. The page's markup lists them: a control's `data-flag` is the flag that it
// stands for. A flag with no control of its own is in the text field.
import { element, setOptions } from "../dom";
import { splitWords, takeValues } from "../flags";

export class Switches {
  private readonly panel = element("flags");
  private readonly boxes = [...this.panel.querySelectorAll<HTMLInputElement>("input[data-flag]")];
  private readonly menus = [...this.panel.querySelectorAll<HTMLSelectElement>("select[data-flag]")];
  private readonly rest = element<HTMLInputElement>("other-flags");
  /** The field has text that is not yet entered, which a compilation's end must not wipe. */
  private isTyping = false;

  constructor(changed: (words: string[]) => void) {
    this.rest.addEventListener("input", () => {
      this.isTyping = true;
    });
    this.rest.addEventListener("blur", () => {
      this.isTyping = false;
    });
    this.panel.addEventListener("change", () => {
      this.isTyping = false;
      changed(this.words());
    });
    const opener = element("show-flags");
    opener.addEventListener("click", () => {
      this.panel.hidden = !this.panel.hidden;
      opener.ariaExpanded = String(!this.panel.hidden);
    });
  }

  show(words: string[]): void {
    const rest = words.filter((word) => !this.boxes.some((box) => box.dataset.flag === word));
    for (const box of this.boxes) {
      box.checked = words.includes(box.dataset.flag ?? "");
    }
    for (const menu of this.menus) {
      const value = takeValues(rest, menu.dataset.flag?.match(/\w[\w-]*/)?.[0] ?? "").at(-1);
      setOptions(menu, menu.dataset.values?.split(" ") ?? [], value ?? "", "default");
    }
    if (!this.isTyping) {
      this.rest.value = rest.join(" ");
    }
  }

  private words(): string[] {
    const chosen = this.menus.filter(({ value }) => value);
    return [
      ...chosen.flatMap(({ dataset, value }) => splitWords(`${dataset.flag}${value}`)),
      ...this.boxes.filter(({ checked }) => checked).map(({ dataset }) => dataset.flag ?? ""),
      ...splitWords(this.rest.value),
    ];
  }
}
