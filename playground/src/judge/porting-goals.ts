// The goals of porting a Direct3D pair. They are met one after another in the same shader, so each
// allows what the other two change.
import { need } from "./hint";
import { areNear, changedOutput, type Goal, keepVaryings, SEEDED } from "./keep";
import { bufferOf, filledWith } from "./layout";
import type { Stage, Subject, Values } from "./subject";

const TRANSFORM = [2, 3, -1, 5, 7, -4, 6, 1, -3, 8, 2, 9, 1, 2, 3, 4];
const FADES = [0.5, 9, 9, 9, 0.75];
const ALPHA = 0.625;
/** The buffer as Direct3D lays it out, with `alpha` at byte 84. */
const FOR_DIRECT3D = [...TRANSFORM, ...FADES, ALPHA, 9, 9, 9];
/** With `alpha` at byte 96 too, which suits either layout. */
const FOR_BOTH = FOR_DIRECT3D.with(24, ALPHA);

function valuesOf(subject: Subject, stage: Stage, floats = FOR_BOTH): Promise<Values> {
  const { flags, files } = filledWith(subject.apart(stage), floats);
  return subject.values(stage, [...(stage === "vertex" ? SEEDED : []), ...flags], files);
}

/** Negates one component of each position. */
function mirrored(positions: number[], axis: number): number[] {
  return positions.map((value, at) => (at % 4 === axis ? -value : value));
}

/** Runs the vertex shader, and returns its positions and those of the lesson's own. */
async function positionsOf(yours: Subject, original: Subject): Promise<number[][]> {
  keepVaryings(yours, original, "vertex");
  const [now, old] = [await valuesOf(yours, "vertex"), await valuesOf(original, "vertex")];
  need(
    areNear(now.get("TEXCOORD"), old.get("TEXCOORD") ?? []),
    "`uv` has changed, which moves the texture and leaves the triangles. Pass it on as it was.",
  );
  return [now, old].map((values) => values.get("SV_POSITION") ?? []);
}

async function keepPositions(yours: Subject, original: Subject): Promise<void> {
  const [now, old] = await positionsOf(yours, original);
  need(
    areNear(now, old) || areNear(now, mirrored(old, 1)),
    "The vertices have moved. Keep `transform` at byte 0, and use it as before.",
  );
}

async function hasColours(yours: Subject, original: Subject, floats: number[]): Promise<boolean> {
  return !changedOutput(await valuesOf(yours, "pixel", floats), await valuesOf(original, "pixel"));
}

async function keepColours(yours: Subject, original: Subject): Promise<void> {
  need(
    await hasColours(yours, original, FOR_BOTH),
    "The pixel shader's colour has changed. It is the texture at `uv`, times `fades[1]` " +
      "from byte 80, times `alpha`.",
  );
}

export const shiftBindings: Goal = async (yours, original) => {
  for (const [name, wanted] of [
    ["albedo", 10],
    ["smooth", 20],
  ] as const) {
    const [now, { register }] = [yours.resource(name), original.resource(name)];
    need(
      JSON.stringify(now.register) === JSON.stringify(register),
      `Leave \`${name}\` in register \`${register?.class}0\`, where Direct3D still needs it.`,
    );
    need(
      now.binding === wanted,
      `\`${name}\` has binding ${now.binding}, not ${wanted}. Each class of register has its own ` +
        "shift, which takes the amount first and then the space.",
    );
    need(now.set === 0, `\`${name}\` has moved to set ${now.set}. Keep it in set 0.`);
  }
  const { binding } = yours.resource(bufferOf(yours).name);
  need(binding === 0, `The cbuffer has moved to binding ${binding}. Keep it at 0.`);
  await keepPositions(yours, original);
  await keepColours(yours, original);
};

export const readAlphaAt84: Goal = async (yours, original) => {
  need(
    !yours.error || yours.compiledWith(`${yours.commandLine} -fvk-use-dx-layout`).error,
    "Stating the offset is not enough: in Vulkan's layout, byte 84 is padding that belongs to " +
      "`fades`. Change the layout, or the array.",
  );
  const byte = bufferOf(yours).fields.find(({ name }) => name === "alpha")?.offsets[0] ?? 84;
  if (!(await hasColours(yours, original, FOR_DIRECT3D))) {
    need(
      byte === 84,
      byte === 96
        ? "`alpha` is still read at byte 96, after the padding that ends `fades`. See the table."
        : `\`alpha\` is read at byte ${byte}. The engine keeps \`fades\` at 64 and 80, and it at 84.`,
    );
    await keepColours(yours, original);
    need(false, "The colour still depends on byte 96, where the engine writes nothing.");
  }
  await keepPositions(yours, original);
};

export const flipY: Goal = async (yours, original) => {
  await keepColours(yours, original);
  const [now, old] = await positionsOf(yours, original);
  need(
    !areNear(now, old),
    "The picture is as it was: Y still has its sign. Negate it once, since twice undoes it.",
  );
  need(
    !areNear(now, mirrored(old, 0)),
    "That mirrors the picture from left to right. It is Y that points the other way.",
  );
  need(
    areNear(now, mirrored(old, 1)),
    "That moves the vertices in another way. Negate only Y, and after the transform.",
  );
};
