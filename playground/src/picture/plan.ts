// Turns a shader and the user's choices into commands of `hlspv run`. The page has no other way to
// run a shader, so its pictures are the command's.
import type { Picture } from "hlspv";
import { FILE_NAME, takeCommand, takeStages, takeTarget, wordsOf } from "../flags";
import { packedBytes } from "./c-struct";
import {
  attributeOf,
  blockInputs,
  type Input,
  inputsOf,
  isBlock,
  liveResources,
  type Module,
  semanticOf,
  type Varying,
  vertexInputsOf,
} from "./inputs";
import type { Command } from "./jobs";
import { MESHES, type MeshName } from "./meshes";
import { fittedScalars, type Shape, shapeOf } from "./numbers";
import { withoutFlags } from "./shell";

export interface Choices {
  mesh: MeshName;
  /** By label, as `--set` takes them. */
  values: Map<string, string>;
  textures: Map<string, Picture>;
  /** As `--dispatch` takes them, or empty. */
  groups: string;
}

export const SIDE = 192;
/** Far less than the command's default, so that an endless loop is reported at once. */
export const STEP_LIMIT = ["--max-steps", "2000000"];

/** Only `dump` and `explain` take these. */
const LISTING_FLAGS = ["--only", "--html", "--semantic"];
const PLAIN_FILE = "plain.hlsl";
const PLAIN_SHADER = "float4 main() : SV_Target { return 1; }";
const DRAWN = ["pixel", "vertex", "vertex,pixel", "compute"];

/** Those flags of a `// hlspv:` comment that can follow `hlspv run`. */
export function runFlagsOf(line: string): string[] {
  const words = wordsOf(line);
  takeCommand(words);
  return withoutFlags(words, LISTING_FLAGS);
}

function setting(name: string, value: string): string[] {
  return ["--set", `${name}=${value}`];
}

export class Plan {
  /** Such as `compute`, or `vertex,pixel`. */
  readonly stages: string;
  /** Those that the shader's own flags do not set. */
  readonly inputs: Input[];
  private readonly flags: string[];

  constructor(
    private readonly source: string,
    line: string,
    private readonly modules: Module[],
    private readonly choices: Choices,
  ) {
    this.flags = runFlagsOf(line);
    this.stages = modules.flatMap(({ entries }) => entries.map(({ stage }) => stage)).join();
    this.inputs = inputsOf(modules).filter(({ name, label }) => !this.sets(name, label));
  }

  get isRunnable(): boolean {
    return DRAWN.includes(this.stages);
  }

  /** A shader that makes its own positions, or whose flags give them, gets no mesh. */
  get takesMesh(): boolean {
    return vertexInputsOf(this.modules).some(
      (input) => attributeOf(input) === "POSITION" && !this.setsVarying(input),
    );
  }

  /** Runs the stages as they are. A vertex shader alone then prints its outputs. */
  command(...extra: string[]): Command {
    return this.commandWith(this.flags, [...this.imageFlags(), ...extra]);
  }

  /** Draws a vertex shader's triangles in white. Undefined if it writes no position. */
  silhouette(): Command | undefined {
    const [{ outputs }] = this.modules[0].entries;
    if (!outputs.some(({ builtin }) => builtin === "Position")) {
      return undefined;
    }
    const words = [...this.flags];
    const { model, entry } = takeStages(words).at(0) ?? takeTarget(words, () => []);
    const others = words.filter((word) => word !== FILE_NAME);
    const stages = [
      ...["--stage", `vs_${model}`, entry, FILE_NAME],
      ...["--stage", `ps_${model}`, "main", PLAIN_FILE],
    ];
    const image = ["--size", `${SIDE}x${SIDE}`, "--image", "SV_Target.png"];
    const command = this.commandWith([...stages, ...others], image);
    command.files[PLAIN_FILE] = PLAIN_SHADER;
    return command;
  }

  /** Fills each cbuffer as a `memcpy` of the matching C struct would. */
  fromCStructs(): Command {
    const blocks = new Map(liveResources(this.modules).map((each) => [each.name, each]));
    const copies = [...blocks.values()].filter(isBlock).map((block) => {
      const members = blockInputs(block).flatMap((input): [Shape, string[]][] =>
        input.shape ? [[input.shape, this.valueOf(input).split(",")]] : [],
      );
      return { name: block.name, bytes: packedBytes(members, block.layout?.size ?? 0) };
    });
    const command = this.command(...copies.flatMap(({ name }) => setting(name, `@${name}.bin`)));
    for (const { name, bytes } of copies) {
      command.files[`${name}.bin`] = bytes;
    }
    return command;
  }

  /** Empty leaves it to the runner's default. */
  valueOf({ label, initial, shape }: Input): string {
    const text = this.choices.values.get(label) ?? initial;
    return shape ? fittedScalars(text, shape).join() : text.trim();
  }

  private sets(...names: (string | null)[]): boolean {
    return this.flags.some((word) => names.includes(word.match(/^(?:--set=)?(.+?)=/)?.[1] ?? ""));
  }

  private setsVarying(input: Varying): boolean {
    return this.sets(semanticOf(input), `${input.semantic}${input.semanticIndex}`, input.name);
  }

  /** The shader's own flags come last, so that they overrule the page's. */
  private commandWith(flags: string[], extra: string[]): Command {
    const files: Command["files"] = { [FILE_NAME]: this.source };
    const settings = this.inputs.flatMap((input) => {
      const texture = input.kind === "texture" && this.choices.textures.get(input.label);
      if (texture) {
        files[`${input.name}.in.png`] = texture;
        return setting(input.name, `@${input.name}.in.png`);
      }
      const value = input.kind === "texture" ? "" : this.valueOf(input);
      return value ? setting(input.name, value) : [];
    });
    const { groups } = this.choices;
    const dispatch = this.stages === "compute" && groups ? ["--dispatch", groups] : [];
    const shader = flags.includes(FILE_NAME) ? [] : [FILE_NAME];
    const own = ["--json", ...STEP_LIMIT, ...this.meshFlags(), ...settings, ...dispatch, ...extra];
    return { words: ["run", ...shader, ...own, ...flags], files };
  }

  private meshFlags(): string[] {
    const vertices = MESHES[this.choices.mesh];
    return (this.takesMesh ? vertexInputsOf(this.modules) : []).flatMap((input) => {
      const attribute = attributeOf(input);
      if (!attribute || this.setsVarying(input)) {
        return [];
      }
      const count = shapeOf(input.type)?.count;
      const scalars = vertices.flatMap((vertex) => vertex[attribute].slice(0, count));
      return setting(semanticOf(input), scalars.map((scalar) => +scalar.toFixed(3)).join());
    });
  }

  /** Each picture's file is named after its render target or its storage texture. */
  private imageFlags(): string[] {
    const outputs = this.modules.flatMap(({ entries }) => entries.flatMap((each) => each.outputs));
    const targets = outputs.filter(({ point, builtin }) => point === "pixel output" && !builtin);
    const images = liveResources(this.modules).filter(
      ({ kind, written }) => kind === "storage image" && written,
    );
    const hasDepth =
      this.stages === "vertex,pixel" ||
      outputs.some(({ builtin }) => builtin === "FragDepth") ||
      this.flags.includes("--depth");
    const names = new Set([
      ...targets.flatMap((target) =>
        elementNames(
          semanticOf(target).replace("TARGET", "Target"),
          target.type.includes("[") ? target.locationCount : undefined,
        ),
      ),
      ...images.flatMap(({ name, count }) => elementNames(name, count === 1 ? undefined : count)),
      ...(hasDepth ? ["SV_Depth"] : []),
    ]);
    return [
      ...(hasDepth ? ["--depth"] : []),
      ...(names.size ? ["--size", `${SIDE}x${SIDE}`] : []),
      ...[...names].flatMap((name) => ["--image", `${name}=${name}.png`]),
    ];
  }
}

/** The runner names each element of an array by itself. */
function elementNames(name: string, count?: number): string[] {
  return count === undefined ? [name] : Array.from({ length: count }, (_, at) => `${name}[${at}]`);
}
