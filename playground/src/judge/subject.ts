// A shader under judgement: its interface, from reflection, and its values, from running it.
// Asking for something that it lacks throws the hint that says so.
import type { CommandResult, Diagnostic, Reflection } from "hlspv";
import type { Files, Inspection } from "hlspv/editor";
import { FILE_NAME, splitWords, takeCommand, takeStages } from "../flags";
import { liveResources, type Module, type Resource, type Varying } from "../picture/inputs";
import { runFlagsOf, STEP_LIMIT } from "../picture/plan";
import { Hint, need } from "./hint";

export interface Tools {
  commandLineOf(source: string): string;
  /** Undefined while the compiler is not running. */
  inspect(commandLine: string, files: Files): Inspection | undefined;
  /** Runs the `hlspv` command. */
  run(words: string[], files: Files): Promise<CommandResult>;
}

export type Entry = Module["entries"][number];
export type Stage = "vertex" | "pixel" | "compute";
/** The scalars of each output, by its name as labelOf() spells it. */
export type Values = Map<string, number[]>;

const PROFILES: Record<Stage, string> = { vertex: "vs", pixel: "ps", compute: "cs" };

/** One spelling for all those of a semantic: `TexCoord0` is `TEXCOORD`. */
function labelOf(semantic: string): string {
  return semantic.toUpperCase().replace(/(?<!\d)0$/, "");
}

export function semanticOf({ semantic, semanticIndex }: Varying): string {
  return labelOf(`${semantic}${semanticIndex}`);
}

/** The name that the source gives it, without the path that leads there. */
export function nameOf({ name }: Varying): string {
  return name?.split(".").at(-1) ?? "";
}

export class Subject {
  private inspection?: Inspection;

  constructor(
    private readonly tools: Tools,
    private readonly source: string,
    readonly commandLine = tools.commandLineOf(source),
  ) {}

  /** The same source, compiled in another way. */
  compiledWith(commandLine: string): Subject {
    return new Subject(this.tools, this.source, commandLine);
  }

  /** The same shader, with more text at its end. */
  followedBy(text: string): Subject {
    return new Subject(this.tools, `${this.source}\n${text}`, this.commandLine);
  }

  /** One stage of a pipeline, compiled apart from the others. */
  apart(stage: Stage): Subject {
    const words = splitWords(this.commandLine);
    takeCommand(words);
    const stages = takeStages(words);
    const own = stages.find((each) => each.stage === PROFILES[stage]);
    need(own || !stages.length, `Keep the ${stage} shader among the flags of the first line.`);
    const target = own ? [`-T ${own.stage}_${own.model} -E ${own.entry}`] : [];
    return this.compiledWith([...target, ...words].join(" "));
  }

  get error(): Diagnostic | undefined {
    return this.compiled.diagnostics.find(({ severity }) => severity === "error");
  }

  get resources(): Resource[] {
    return liveResources(this.modules);
  }

  get capabilities(): string[] {
    return this.modules.flatMap((module) => module.capabilities);
  }

  entry(stage: Stage): Entry {
    const entry = this.modules.flatMap(({ entries }) => entries).find((one) => one.stage === stage);
    need(entry, `The flags of the first line no longer compile the ${stage} shader.`);
    return entry;
  }

  varying(stage: Stage, side: "inputs" | "outputs", semantic: string): Varying {
    const found = this.entry(stage)[side].find((one) => semanticOf(one) === labelOf(semantic));
    need(found, `Keep \`${semantic}\` among the ${stage} shader's ${side}.`);
    return found;
  }

  resource(name: string): Resource {
    const resource = this.resources.find((one) => one.name === name);
    need(resource, `The shader no longer uses \`${name}\`. Keep it at work.`);
    return resource;
  }

  /** Runs `hlspv COMMAND` with the shader's own flags and these. */
  command(command: string, flags: string[], files: Files = {}): Promise<CommandResult> {
    const own = runFlagsOf(this.commandLine);
    const shader = own.includes(FILE_NAME) ? [] : [FILE_NAME];
    const words = [command, ...own, ...shader, ...STEP_LIMIT, ...flags];
    return this.tools.run(words, { [FILE_NAME]: this.source, ...files });
  }

  /** What one stage writes when it runs alone. */
  values(stage: Stage, flags: string[], files: Files = {}): Promise<Values> {
    const aliases = flags.includes("--seed") ? this.seedAliases(stage) : [];
    this.entry(stage);
    return this.apart(stage).run([...flags, ...aliases], files);
  }

  /** What the whole pipeline writes. */
  async run(flags: string[], files: Files = {}): Promise<Values> {
    const ran = await this.command("run", ["--json", ...flags], files);
    if (ran.status) {
      const reason = ran.stderr.match(/error: (.*)/)?.[1] ?? ran.stderr;
      throw new Hint(`Your shader stops when it is run: ${reason}.`);
    }
    const outputs = Object.entries<unknown[]>(JSON.parse(ran.stdout));
    return new Map(outputs.map(([name, values]) => [labelOf(name), values.flat(3).map(Number)]));
  }

  /** A seeded input goes by the spelling of its semantic, so each spelling is led to one. */
  private seedAliases(stage: Stage): string[] {
    const labels = this.entry(stage).inputs.map(semanticOf);
    const words = [...new Set(this.source.match(/\w+/g))];
    return words
      .filter((word) => labels.includes(labelOf(word)))
      .flatMap((word) => ["--seed-as", `${word}=${labelOf(word)}`]);
  }

  private get compiled(): Inspection {
    this.inspection ??= this.tools.inspect(this.commandLine, { [FILE_NAME]: this.source });
    need(this.inspection, "The compiler is not running. See the message under the editor.");
    return this.inspection;
  }

  private get modules(): Module[] {
    const place = this.error?.line ? `line ${this.error.line}` : "the flags";
    need(!this.error, `Your shader does not compile. See ${place}: ${this.error?.message}.`);
    const { text } = this.compiled.listings.reflection;
    need(text, "The flags of the first line make no module. Bring back the lesson's own.");
    return (JSON.parse(text) as Reflection).modules;
  }
}
