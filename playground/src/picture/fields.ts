// The controls for a shader's inputs. They write into the user's choices.

import { make } from "./make";
import type { Shape } from "./numbers";
import type { Outcome } from "./perform";
import type { Choices } from "./plan";
import { textureOf } from "./texture";

type Input = Outcome["inputs"][number];

const SAMPLERS = ["linear", "nearest"].flatMap((filter) =>
  ["wrap", "mirror", "clamp", "border"].map((mode) => `${filter},${mode}`),
);

function scalarBox({ scalar }: Shape, value: string, ariaLabel: string): HTMLInputElement {
  if (scalar === "bool") {
    return make("input", { type: "checkbox", checked: Number(value) !== 0, ariaLabel });
  }
  const step = scalar === "float" ? "any" : "1";
  return make("input", { type: "number", step, value, ariaLabel });
}

/** The slider's range grows to hold what is typed into the box. */
function sliderFor(box: HTMLInputElement): HTMLInputElement {
  const slider = make("input", { type: "range", ariaLabel: `${box.ariaLabel}, as a slider` });
  const follow = () => {
    const reach = 10 ** Math.ceil(Math.log10(Math.max(Math.abs(Number(box.value)), 1)));
    const min = Number(box.value) < 0 ? -reach : 0;
    Object.assign(slider, { min, max: reach, step: reach / 100, value: box.value });
  };
  follow();
  box.addEventListener("input", follow);
  slider.addEventListener("input", () => {
    box.value = slider.value;
  });
  return slider;
}

export class Fields {
  /** Of the inputs that are shown. While it stays, so do the controls, and their focus. */
  private signature = "";

  constructor(
    private readonly box: HTMLElement,
    private readonly changed: () => void,
  ) {}

  clear(): void {
    this.signature = "";
    this.box.replaceChildren();
  }

  show(inputs: Input[], choices: Choices): void {
    const signature = JSON.stringify(
      inputs.map(({ name, type, initial }) => [name, type, initial]),
    );
    if (signature !== this.signature) {
      this.signature = signature;
      this.box.replaceChildren(...inputs.map((input) => this.rowOf(input, choices)));
    }
  }

  private rowOf(input: Input, choices: Choices): HTMLElement {
    const set = (value: string) => {
      choices.values.set(input.label, value);
      this.changed();
    };
    const control =
      input.kind === "texture" ? this.textureControl(input, choices) : valueControl(input, set);
    const title = make("span", {}, input.label, " ", make("small", {}, input.type));
    return make("div", { className: "field" }, title, control);
  }

  private textureControl({ label }: Input, { textures }: Choices): HTMLElement {
    const file = make("input", { type: "file", accept: "image/*", ariaLabel: label });
    const reset = make("button", { type: "button" }, "Use the test pattern");
    const note = make("small", { role: "status" });
    const show = (words = "") => {
      reset.hidden = !textures.has(label);
      note.textContent = words || (textures.has(label) ? "" : "A test pattern");
    };
    file.addEventListener("change", async () => {
      try {
        for (const chosen of file.files ?? []) {
          textures.set(label, await textureOf(chosen));
        }
        show();
        this.changed();
      } catch {
        show("This file is no picture that the browser can read.");
      }
    });
    reset.addEventListener("click", () => {
      textures.delete(label);
      file.value = "";
      file.focus();
      show();
      this.changed();
    });
    show();
    return make("div", {}, file, reset, note);
  }
}

function numbersControl({ label, value }: Input, shape: Shape, set: (value: string) => void) {
  const isScalar = shape.count === 1;
  const boxes = value
    .split(",")
    .map((scalar, index) => scalarBox(shape, scalar, isScalar ? label : `${label} ${index}`));
  const sliders = isScalar && shape.scalar === "float" ? [sliderFor(boxes[0])] : [];
  const grid = make("div", { className: "numbers" }, ...boxes, ...sliders);
  grid.style.setProperty("--columns", String(shape.columns > 1 ? shape.columns : 4));
  grid.addEventListener("input", () =>
    // A box is empty while its text is no number yet, as after a minus sign.
    set(boxes.map((box) => (box.type === "checkbox" ? +box.checked : box.value || 0)).join()),
  );
  return grid;
}

function valueControl(input: Input, set: (value: string) => void): HTMLElement {
  const { label: ariaLabel, value, shape, kind } = input;
  if (shape) {
    return numbersControl(input, shape, set);
  }
  const control =
    kind === "sampler"
      ? make("select", { ariaLabel }, ...SAMPLERS.map((words) => new Option(words)))
      : make("input", { ariaLabel, placeholder: "zeros, or type 1, 2, 3" });
  if (value) {
    control.value = value;
  }
  control.addEventListener("input", () => set(control.value));
  return control;
}
