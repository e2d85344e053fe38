// The page of `explain --html`, in a frame that runs no script. The frame never navigates: its
// document is replaced in place, so it adds nothing to the history and survives being hidden.
import { reveal } from "./dom";
import { FILE_NAME } from "./flags";

/** A part that came from a line of the editor, and not from a built-in header. */
const TRACED = `[data-file="${FILE_NAME}"]`;
const STYLE = "h1{display:none}[data-line]{cursor:pointer}.lit{outline:2px solid #d49a00}";

export class DiagramView {
  private readonly document: Promise<Document>;

  constructor(
    readonly frame: HTMLIFrameElement,
    chose: (line: number) => void,
  ) {
    this.document = new Promise((loaded) => {
      frame.addEventListener("load", () => loaded(frame.contentDocument as Document));
      frame.srcdoc = "<!doctype html>";
    });
    const follow = (event: Event) => {
      const target = event.target as Element;
      const line = Number(target.closest<HTMLElement>(TRACED)?.dataset.line);
      // The editor takes the focus, and would take Enter for a new line.
      if (line || target.closest("a")) {
        event.preventDefault();
      }
      if (line) {
        chose(line);
      }
    };
    this.document.then((inner) => {
      inner.addEventListener("click", follow);
      inner.addEventListener("keydown", (event) => event.key === "Enter" && follow(event));
    });
  }

  async show(page: string): Promise<void> {
    const parsed = new DOMParser().parseFromString(page, "text/html");
    parsed.head.appendChild(parsed.createElement("style")).textContent = STYLE;
    (await this.document).documentElement.replaceWith(parsed.documentElement);
  }

  async light(line: number): Promise<void> {
    const inner = await this.document;
    for (const part of inner.querySelectorAll<HTMLElement>(TRACED)) {
      part.classList.toggle("lit", part.dataset.line === String(line));
    }
    reveal(inner.scrollingElement ?? inner.documentElement, [...inner.querySelectorAll(".lit")]);
  }
}
