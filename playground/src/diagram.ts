// The page of `explain --html`, in a frame that runs no script. The frame never navigates: its
// document is replaced in place, so it adds nothing to the history and survives being hidden.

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
      if (target.closest("a")) {
        event.preventDefault();
      }
      const line = Number(target.closest<HTMLElement>("[data-line]")?.dataset.line);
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
    for (const part of (await this.document).querySelectorAll<HTMLElement>("[data-line]")) {
      part.classList.toggle("lit", part.dataset.line === String(line));
    }
  }
}
