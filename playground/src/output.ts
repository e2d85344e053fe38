// The tabs that show what the shader became, and the buttons that copy or download them.
import type { Inspection, ListingName } from "hlspv/editor";
import { DiagramView } from "./diagram";
import { copy, download, element, neighbour } from "./dom";
import { sameLine } from "./lines";
import { ListingView } from "./listing";

type TabName = ListingName | "diagram";

const FILE_NAMES: Record<TabName, string> = {
  mapping: "mapping.txt",
  diagram: "diagram.html",
  ast: "ast.txt",
  ir: "ir.txt",
  spirv: "shader.spvasm",
  reflection: "reflection.json",
};

interface ShownSource {
  readonly source: string;
  goTo(line: number): void;
}

export class Output {
  private tab: TabName = "mapping";
  private result?: Inspection;
  /** The text that the result came from, whose lines its rows name. */
  private compiledSource = "";
  /** The editor's line that was last pointed at. */
  private pointedLine = 0;
  /** That line in the compiled text. */
  private litLine = 0;
  private readonly tabs = [...document.querySelectorAll<HTMLElement>("[role=tab]")];
  private readonly listing: ListingView;
  private readonly diagram: DiagramView;

  constructor(private readonly editor: ShownSource) {
    const chose = (compiledLine: number) => {
      const line = sameLine(compiledLine, this.compiledSource, editor.source);
      if (line) {
        editor.goTo(line);
      }
    };
    this.listing = new ListingView(element("listing"), chose);
    this.diagram = new DiagramView(element("diagram"), chose);
    for (const tab of this.tabs) {
      tab.addEventListener("click", () => this.select(tab));
      tab.addEventListener("keydown", (event) => {
        const next = neighbour(this.tabs, tab, event.key);
        if (next) {
          event.preventDefault();
          next.focus();
          this.select(next);
        }
      });
    }
    element("copy").addEventListener("click", () => copy(element("copy"), this.text()));
    element("save").addEventListener("click", () => download(FILE_NAMES[this.tab], this.text()));
  }

  /** After an error the last good result stays, marked as old. */
  show(result?: Inspection): void {
    const isStale = !result?.succeeded;
    element("stale").hidden = !isStale || !this.result;
    element("files").replaceChildren(...(result?.files ?? []).map(fileButton));
    if (!isStale) {
      this.result = result;
      this.compiledSource = this.editor.source;
      this.litLine = this.pointedLine;
      this.draw();
    }
  }

  /** Another shader has been opened, of which the last result says nothing. */
  clear(): void {
    this.result = undefined;
    this.pointedLine = this.litLine = 0;
    this.draw();
  }

  light(pointedLine: number): void {
    this.pointedLine = pointedLine;
    const line = sameLine(pointedLine, this.editor.source, this.compiledSource);
    if (line !== this.litLine) {
      this.litLine = line;
      (this.tab === "diagram" ? this.diagram : this.listing).light(line);
    }
  }

  private text(): string {
    return (
      (this.tab === "diagram" ? this.result?.page : this.result?.listings[this.tab].text) ?? ""
    );
  }

  private select(chosen: HTMLElement): void {
    this.tab = chosen.id.replace("tab-", "") as TabName;
    for (const tab of this.tabs) {
      tab.ariaSelected = String(tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
    }
    element("panel").setAttribute("aria-labelledby", chosen.id);
    this.listing.box.scrollTop = 0;
    this.draw();
  }

  private draw(): void {
    for (const id of ["copy", "save"]) {
      element<HTMLButtonElement>(id).disabled = !this.text();
    }
    this.diagram.frame.hidden = this.tab !== "diagram";
    this.listing.box.hidden = this.tab === "diagram";
    if (this.tab === "diagram") {
      this.diagram.show(this.text());
      this.diagram.light(this.litLine);
    } else {
      this.listing.box.className = this.tab;
      this.listing.show(this.result?.listings[this.tab] ?? { text: "", sourceLines: [] });
      this.listing.light(this.litLine);
    }
  }
}

function fileButton({ name, bytes }: Inspection["files"][number]): HTMLElement {
  const button = document.createElement("button");
  button.type = "button";
  button.textContent = `Download ${name}`;
  button.addEventListener("click", () => download(name, bytes));
  return button;
}
