// The Picture pane. While it is open, it runs the editor's shader after every change. One run is
// in hand at a time, and the next is of whatever the editor holds by then.
import type { Diagnostic } from "hlspv";
import { element } from "../dom";
import { isForeign } from "../flags";
import { Background } from "./background";
import { Fields } from "./fields";
import { MESHES, type MeshName } from "./meshes";
import type { Step } from "./messages";
import type { Outcome, Program, Request } from "./perform";
import { CHANNELS, type Channel } from "./pixels";
import type { Choices } from "./plan";
import { showResults, summaryOf } from "./results";
import { goalSource, type Scene, sceneOf } from "./scene";

interface Workbench {
  source(): string;
  commandLineOf(source: string): string;
  /** Shows the runner's faults and a trace in the editor, in place of the last ones. */
  mark(faults: Diagnostic[], trace: Step[]): void;
}

/** A run that is out of date may go on for this long, since a new worker costs time too. */
const PATIENCE_MS = 400;

function choicesOf({ mesh = "triangle", values = {} }: Scene = {}): Choices {
  return { mesh, values: new Map(Object.entries(values)), textures: new Map(), groups: "" };
}

export class PicturePane {
  private readonly pane = element<HTMLDetailsElement>("picture");
  private readonly mesh = element<HTMLSelectElement>("mesh");
  private readonly groups = element<HTMLInputElement>("groups");
  private readonly channel = element<HTMLSelectElement>("channel");
  private readonly place = element<HTMLInputElement>("place");
  private readonly fields = new Fields(element("fields"), () => this.changed());
  private readonly background = new Background();
  private choices = choicesOf();
  private scene?: Scene;
  private lessonSource = "";
  private traced: Request["traced"];
  private outcome?: Outcome;
  private isRunning = false;
  private isOutdated = false;

  constructor(private readonly workbench: Workbench) {
    this.mesh.append(...Object.keys(MESHES).map((name) => new Option(name)));
    this.channel.append(...CHANNELS.map((name) => new Option(name)));
    this.pane.addEventListener("toggle", () =>
      this.pane.open ? this.changed() : workbench.mark([], []),
    );
    this.mesh.addEventListener("input", () => this.choose({ mesh: this.mesh.value as MeshName }));
    this.groups.addEventListener("input", () => this.choose({ groups: extentOf(this.groups) }));
    this.channel.addEventListener("input", () => this.draw());
    this.place.addEventListener("input", () => {
      const place = extentOf(this.place);
      this.trace(place ? { ...this.traced, place } : undefined);
    });
  }

  /** Another shader has been opened. The pane starts closed for a lesson with nothing to see. */
  open(lesson?: { text: string; source: string }): void {
    this.scene = lesson && sceneOf(lesson.text);
    this.lessonSource = lesson?.source ?? "";
    this.choices = choicesOf(this.scene);
    this.mesh.value = this.choices.mesh;
    this.groups.value = this.place.value = "";
    this.traced = this.outcome = undefined;
    this.fields.clear();
    // The editor brings back a shader with its marks, which no run clears while the pane is closed.
    this.workbench.mark([], []);
    this.draw();
    this.say("Running...");
    this.pane.open = !lesson || Boolean(this.scene);
    this.changed();
  }

  changed(): void {
    this.isOutdated = true;
    if (!this.isRunning) {
      this.catchUp();
    }
  }

  private choose(choice: Partial<Choices>): void {
    Object.assign(this.choices, choice);
    this.changed();
  }

  private trace(traced: Request["traced"]): void {
    this.traced = traced;
    this.changed();
  }

  private async catchUp(): Promise<void> {
    this.isRunning = true;
    this.pane.ariaBusy = "true";
    const watch = setInterval(() => {
      if (this.isOutdated) {
        this.background.abandonAfter(PATIENCE_MS);
      }
    }, PATIENCE_MS / 4);
    // The editor tells of a change while it is still making it.
    await Promise.resolve();
    while (this.isOutdated && this.pane.open) {
      this.isOutdated = false;
      await this.run();
    }
    clearInterval(watch);
    this.pane.ariaBusy = "false";
    this.isRunning = false;
  }

  private async run(): Promise<void> {
    const { choices } = this;
    const request = this.request();
    if (isForeign(request.line)) {
      this.showFailure("No picture: the runner takes only hlspv's own flags.");
      return;
    }
    try {
      const outcome = await this.background.call("perform", request);
      if (choices === this.choices) {
        this.show(outcome);
      }
    } catch (error) {
      if (!this.isOutdated) {
        this.showFailure((error as Error).message);
      }
    }
  }

  private programOf(source: string): Program {
    return { source, line: this.workbench.commandLineOf(source) };
  }

  private request(): Request {
    const beside = this.scene?.beside;
    return {
      ...this.programOf(this.workbench.source()),
      choices: this.choices,
      traced: this.traced,
      beside:
        typeof beside === "object"
          ? { caption: beside.caption, ...this.programOf(goalSource(this.lessonSource, beside)) }
          : beside,
    };
  }

  private show(outcome: Outcome): void {
    if (!outcome.stages) {
      this.showFailure("The shader does not compile.");
      return;
    }
    if (this.traced && this.outcome && outcome.stages !== this.outcome.stages) {
      // A pixel's place is seldom that of a thread, and a place that does not run stops the run.
      this.place.value = "";
      this.trace(undefined);
    }
    this.outcome = outcome;
    this.fields.show(outcome.inputs, this.choices);
    this.draw();
    this.say(summaryOf(outcome));
    // The lines of an earlier text may have moved.
    if (!this.isOutdated && this.pane.open) {
      this.workbench.mark(
        outcome.diagnostics,
        outcome.views.flatMap(({ trace }) => trace),
      );
    }
  }

  /** The last results stay, marked as old. */
  private showFailure(words: string): void {
    this.say(this.outcome ? `${words} This is from an earlier version.` : words);
    this.pane.classList.add("old");
    this.workbench.mark([], []);
  }

  private say(words: string): void {
    this.pane.classList.remove("old");
    // A screen reader would repeat it for every key.
    if (element("verdict").textContent !== words) {
      element("verdict").textContent = words;
    }
  }

  private draw(): void {
    const { outcome, traced } = this;
    const hasPictures = outcome?.views.some(({ pictures }) => pictures.length);
    const offer = (control: HTMLElement, applies: unknown) => {
      (control.parentElement as HTMLElement).hidden = !applies;
    };
    offer(this.mesh, outcome?.takesMesh);
    offer(this.groups, outcome?.stages === "compute");
    offer(this.channel, hasPictures);
    offer(this.place, outcome?.views.length);
    element("inputs").hidden = !outcome?.inputs.length;
    element("commands").hidden = !outcome?.views.length;
    showResults(outcome, {
      channel: this.channel.value as Channel,
      traced,
      chose: (chosen) => {
        this.place.value = chosen?.place ?? "";
        this.trace(chosen);
      },
    });
  }
}

/** The numbers of a box such as `4, 2,`, as a flag takes them. */
function extentOf({ value }: HTMLInputElement): string {
  return value.match(/\d+/g)?.slice(0, 3).join() ?? "";
}
