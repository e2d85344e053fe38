// The goals of the lesson on interpolation. They are met one after another in the same shader, so
// each allows what the others change.
import type { Varying } from "../picture/inputs";
import { need } from "./hint";
import { changedOutput, type Goal, keepValues, keepVaryings } from "./keep";
import type { Subject } from "./subject";

/** Two triangles in perspective, one tiled and one lit. Their one normal is the same flat or not. */
const SCENE = [
  ...["--size", "12x12", "--set", "NORMAL=0.36,-0.48,0.8"],
  ...["--set", "POSITION=-1,1,0, 3,3,1, -2,-2,0.5, 1,-1,0, 3,3,1, -2,-2,0.5".replaceAll(" ", "")],
  ...["--set", "TEXCOORD0=0.03,0.11,0.97,0.07,0.13,0.89,0,0,1,0,0,1"],
];
/** Takes the modifier out of the source, so that a shader is drawn with perspective. */
const WITH_PERSPECTIVE = "-Dnoperspective=";

function inputOf(subject: Subject, semantic: string): Varying {
  const input = subject.varying("pixel", "inputs", semantic);
  need(input.live, `The pixel shader no longer uses \`${semantic}\`. Keep it at work.`);
  return input;
}

async function drawAlike(yours: Subject, own: string[], original: Subject, its: string[]) {
  for (const semantic of ["POSITION", "TEXCOORD0", "NORMAL"]) {
    const { live } = yours.varying("vertex", "inputs", semantic);
    need(live, `The vertex buffer's \`${semantic}\` no longer reaches the picture. Pass it on.`);
  }
  const expected = await original.run([...SCENE, ...its]);
  return !changedOutput(await yours.run([...SCENE, ...own]), expected);
}

function keepBlending(yours: Subject): void {
  const isFlat = (semantic: string) => inputOf(yours, semantic).interpolation === "flat";
  need(!isFlat("TEXCOORD0"), "`uv` is flat now, so a whole triangle is one tile. Let it blend.");
  need(!isFlat("COLOR"), "`colour` is flat now. Leave it to blend as it did.");
}

/** The picture is the lesson's, with the floor bent or straight. */
async function keepPicture(yours: Subject, original: Subject): Promise<void> {
  need(
    (await drawAlike(yours, [], original, [])) ||
      (await drawAlike(yours, [], original, [WITH_PERSPECTIVE])),
    "The modifier is right, but the picture has changed in another way. Leave the code as it was.",
  );
}

/** Only the picture counts, so a shader may also do the correction itself. */
export const straightenFloor: Goal = async (yours, original) => {
  keepBlending(yours);
  if (await drawAlike(yours, [], original, [WITH_PERSPECTIVE])) {
    return;
  }
  await keepValues(yours, original, "vertex", { advice: "Keep the floor's shape and its tiles." });
  need(
    inputOf(yours, "TEXCOORD0").interpolation !== "noperspective",
    "`uv` is still blended evenly across the screen. Which entry of the list minds perspective?",
  );
  need(false, "`uv` is blended well, but the picture has changed. Leave the code as it was.");
};

export const facetNormal: Goal = async (yours, original) => {
  const { type, interpolation, sampling } = inputOf(yours, "NORMAL");
  need(
    !/int|bool/.test(type),
    "Integers are flat, but they cannot hold a direction such as (0.6, 0, 0.8). " +
      "Keep the `float3`, and use a modifier.",
  );
  keepVaryings(yours, original, "pixel");
  keepBlending(yours);
  need(
    interpolation === "flat",
    interpolation === "smooth" && sampling === "center"
      ? "The pixel shader's `normal` is still blended. Which modifier takes one vertex's value?"
      : "That modifier changes how `normal` is blended. You want the one that does not blend at all.",
  );
  await keepPicture(yours, original);
};

export const sampleUv: Goal = async (yours, original) => {
  keepVaryings(yours, original, "pixel");
  keepBlending(yours);
  const { sampling } = inputOf(yours, "TEXCOORD0");
  need(
    sampling === "sample",
    sampling === "centroid"
      ? "`centroid` moves the point, but still blends `uv` only once for each pixel."
      : "The pixel shader's `uv` is still blended once, at the centre. Give it a modifier.",
  );
  await keepPicture(yours, original);
};
