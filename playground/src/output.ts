// The tabs that show what the shader became. Text from the compiler is only ever set as text.
import type { Listing, ListingName, Result } from "./compiler";

type TabName = ListingName | "diagram";

export class Output {
  private tab: TabName = "mapping";
  private result?: Result;
  private litLine = 0;
  private readonly tabs = [...document.querySelectorAll<HTMLButtonElement>("[role=tab]")];

  constructor(
    private readonly listing: HTMLElement,
    private readonly diagram: HTMLIFrameElement,
    chose: (line: number) => void,
  ) {
    for (const tab of this.tabs) {
      tab.addEventListener("click", () => this.select(tab.dataset.tab as TabName));
    }
    listing.addEventListener("click", (event) => {
      const line = Number((event.target as HTMLElement).dataset.line);
      if (line) {
        chose(line);
      }
    });
  }

  /** After an error the last good result stays, faded. */
  show(result: Result): void {
    this.listing.parentElement?.classList.toggle("stale", !result.succeeded);
    if (result.succeeded) {
      this.result = result;
      this.draw();
    }
  }

  light(line: number): void {
    if (line === this.litLine) {
      return;
    }
    this.litLine = line;
    for (const row of this.listing.querySelectorAll(".lit")) {
      row.classList.remove("lit");
    }
    const rows = this.listing.querySelectorAll<HTMLElement>(`[data-line="${line}"]`);
    for (const row of rows) {
      row.classList.add("lit");
    }
    const top = rows[0]?.offsetTop;
    const { scrollTop, clientHeight } = this.listing;
    if (top < scrollTop || top > scrollTop + clientHeight - 40) {
      this.listing.scrollTop = top - clientHeight / 3;
    }
  }

  private select(name: TabName): void {
    this.tab = name;
    for (const tab of this.tabs) {
      tab.setAttribute("aria-selected", String(tab.dataset.tab === name));
    }
    this.listing.scrollTop = 0;
    this.draw();
  }

  private draw(): void {
    this.diagram.hidden = this.tab !== "diagram";
    this.listing.hidden = !this.diagram.hidden;
    this.litLine = 0;
    if (this.tab === "diagram") {
      this.diagram.srcdoc = this.result?.page ?? "";
    } else if (this.result) {
      this.listing.className = this.tab;
      this.listing.replaceChildren(rowsOf(this.result.listings[this.tab]));
    }
  }
}

function rowsOf({ text, sourceLines }: Listing): DocumentFragment {
  const rows = document.createDocumentFragment();
  text.split("\n").forEach((line, index) => {
    const row = rows.appendChild(document.createElement("div"));
    row.textContent = line.trimStart();
    row.classList.toggle("reason", line.includes("because "));
    row.style.setProperty("--indent", `${line.length - line.trimStart().length}ch`);
    if (sourceLines[index]) {
      row.dataset.line = String(sourceLines[index]);
    }
  });
  return rows;
}
