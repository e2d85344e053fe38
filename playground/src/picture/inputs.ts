// Finds in reflection what a shader takes from its application. Each such input gets a control.
import type { Reflection } from "hlspv";
import { MESHES, type Vertex } from "./meshes";
import { type Shape, shapeOf } from "./numbers";

export type Module = Reflection["modules"][number];
export type Resource = Module["resources"][number];
export type Varying = Module["entries"][number]["inputs"][number];
export type Layout = NonNullable<Resource["layout"]>;

export interface Input {
  kind: "numbers" | "list" | "texture" | "sampler";
  /** As `--set` takes it. */
  name: string;
  /** As the source has it. */
  label: string;
  type: string;
  /** What the source initializes it to, or empty. */
  initial: string;
  /** Of numbers. */
  shape?: Shape;
}

/** Past these, a page of controls helps nobody. What is left out stays zero. */
const MOST_INPUTS = 64;
const MOST_SCALARS = 64;

function numbers(name: string, label: string, type: string, initial: unknown[] = []): Input[] {
  const shape = shapeOf(type);
  const text = initial.map((scalar) => (typeof scalar === "boolean" ? +scalar : scalar)).join();
  return shape && shape.count <= MOST_SCALARS
    ? [{ kind: "numbers", name, label, type, initial: text, shape }]
    : [];
}

/** The vectors, the matrices and the arrays of them in a block, at any depth. */
function* leavesOf(layout: Layout, name: string, label: string): Generator<Input> {
  for (const member of (layout.members ?? []).filter((each) => each.name)) {
    const { type, default: initial } = member as typeof member & Layout;
    if (member.name === "$super") {
      // A base has no name in the module, but a struct can be given its first scalars in a list.
      yield { kind: "list", name, label: `${label}.$super`, type, initial: "" };
      continue;
    }
    const path = [`${name}.${member.name}`, `${label && `${label}.`}${member.name}`] as const;
    const leaf = numbers(...path, type, initial);
    yield* leaf.length ? leaf : leavesOf(member as typeof member & Layout, ...path);
  }
  if (layout.element && !shapeOf(layout.element.type)) {
    for (let index = 0; index < Math.min(layout.count ?? 0, MOST_INPUTS); index++) {
      yield* leavesOf(layout.element, `${name}[${index}]`, `${label}[${index}]`);
    }
  }
}

export function isBlock({ kind, count = 1 }: Resource): boolean {
  return (kind === "uniform buffer" || kind === "push constants") && count === 1;
}

/** A cbuffer's members are named without it, and those of a variable with it. */
export function blockInputs({ name, type, layout }: Resource): Input[] {
  const inputs: Input[] = [];
  for (const input of layout ? leavesOf(layout, name, name === type ? "" : name) : []) {
    if (inputs.push(input) === MOST_INPUTS) {
      break;
    }
  }
  return inputs;
}

function resourceInputs(resource: Resource): Input[] {
  const { name, kind, type, read, counterOf } = resource;
  const whole = (as: Input["kind"]) => [{ kind: as, name, label: name, type, initial: "" }];
  if (isBlock(resource)) {
    return blockInputs(resource);
  }
  if (kind === "sampler") {
    return whole("sampler");
  }
  if (!read || counterOf) {
    return [];
  }
  if (/^(RW)?(Texture|Sampler)2D\b/i.test(type)) {
    return whole("texture");
  }
  return kind.endsWith("buffer") ? whole("list") : [];
}

export function semanticOf({ semantic, semanticIndex }: Varying): string {
  return `${semantic}${semanticIndex || ""}`;
}

/** Which of a mesh's attributes feeds this input of a vertex shader, if any does. */
export function attributeOf(varying: Varying): keyof Vertex | undefined {
  const attribute = semanticOf(varying).toUpperCase().replace("SV_", "").replace("COLOUR", "COLOR");
  const fits = /^(float|half|double)[234]$/.test(varying.type);
  return fits && attribute in MESHES.triangle[0] ? (attribute as keyof Vertex) : undefined;
}

/** What the vertex shader, if there is one, reads from vertex buffers. */
export function vertexInputsOf(modules: Module[]): Varying[] {
  const inputs = modules.flatMap(({ entries }) => entries).flatMap((entry) => entry.inputs);
  return inputs.filter(({ point, live, builtin }) => point === "vertex input" && live && !builtin);
}

export function liveResources(modules: Module[]): Resource[] {
  return modules.flatMap(({ resources }) => resources.filter(({ live }) => live));
}

export function inputsOf(modules: Module[]): Input[] {
  const constants = modules.flatMap((module) => module.specializationConstants);
  const inputs = [
    ...liveResources(modules).flatMap(resourceInputs),
    ...constants.flatMap(({ name, type, live, default: initial }) =>
      live ? numbers(name, name, type, [initial]) : [],
    ),
    ...vertexInputsOf(modules).flatMap((input) =>
      attributeOf(input) ? [] : numbers(semanticOf(input), semanticOf(input), input.type),
    ),
  ];
  // Two stages may both have a resource.
  return [...new Map(inputs.map((input) => [input.name, input])).values()].slice(0, MOST_INPUTS);
}
