// Shows a listing from the compiler, such as the IR, with a row for each line. Choosing a row that
// came from a line of the shader moves the editor to that line.
import type { Listing } from "hlspv/editor";
import { neighbour, reveal } from "./dom";

function rowOf(line: string, sourceLine: number): HTMLElement {
  const row = document.createElement("div");
  row.textContent = line.trimStart();
  row.classList.toggle("reason", /because |by rules? \d/.test(line));
  row.style.setProperty("--indent", `${line.length - line.trimStart().length}ch`);
  if (sourceLine) {
    row.dataset.line = String(sourceLine);
    row.role = "button";
    row.tabIndex = -1;
  }
  return row;
}

export class ListingView {
  constructor(
    readonly box: HTMLElement,
    chose: (line: number) => void,
  ) {
    const follow = ({ target }: Event) => {
      const line = Number((target as HTMLElement).dataset.line);
      if (line) {
        chose(line);
      }
    };
    box.addEventListener("click", follow);
    box.addEventListener("keydown", (event) => {
      const rows = [...box.querySelectorAll<HTMLElement>("[data-line]")];
      const next = neighbour(rows, event.target as HTMLElement, event.key);
      if (next || event.key === "Enter") {
        event.preventDefault();
        next ? next.focus() : follow(event);
      }
    });
  }

  show({ text, sourceLines }: Listing): void {
    const rows = document.createDocumentFragment();
    for (const [index, line] of text.split("\n").entries()) {
      rows.append(rowOf(line, sourceLines[index]));
    }
    this.box.replaceChildren(rows);
  }

  light(line: number): void {
    for (const row of this.box.querySelectorAll(".lit")) {
      row.classList.remove("lit");
    }
    const rows = this.box.querySelectorAll<HTMLElement>(`[data-line="${line}"]`);
    for (const row of rows) {
      row.classList.add("lit");
    }
    reveal(this.box, [...rows]);
  }
}
