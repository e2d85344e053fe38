// The goals of the lesson on matrices. Each allows what the other changes.
import type { Varying } from "../picture/inputs";
import { need } from "./hint";
import { changedOutput, type Goal, keepValues, keepVaryings, SEEDED } from "./keep";
import { nameOf, type Subject, semanticOf } from "./subject";

/** Reflection does not say which locations are stated. Under this macro, those alone move. */
const MOVE_STATED = '"-Dlocation(n)=location((n) + 64)"';
/** A `float4x3` as Direct3D's vertex buffer holds it. */
const COLUMNS = [
  [2, 3, -1, 5],
  [7, -4, 6, 1],
  [-3, 8, 9, 4],
];

/** One matrix or array, or a vector for each index of the semantic. */
function worldOf(subject: Subject): Varying[] {
  const inputs = subject.entry("vertex").inputs.filter(({ semantic }) => semantic === "WORLD");
  return inputs.sort((left, right) => left.semanticIndex - right.semanticIndex);
}

export const readColumns: Goal = async (yours, original) => {
  const world = worldOf(yours);
  need(world.length && world.every(({ live }) => live), "Keep all of `WORLD` at work.");
  const locations = world.reduce((sum, { locationCount = 0 }) => sum + locationCount, 0);
  need(
    locations === 3,
    `\`world\` takes ${locations} locations, one for each row, but the buffer holds three vectors.`,
  );
  need(
    world.every(({ vertexFormat }) => vertexFormat?.name === "VK_FORMAT_R32G32B32A32_SFLOAT"),
    "`world` takes three locations, but each has to hold four floats.",
  );
  const floats = COLUMNS.flat();
  const settings = world.flatMap(({ name, locationCount = 0 }) => [
    "--set",
    `${name}=${floats.splice(0, 4 * locationCount)}`,
  ]);
  const rows = COLUMNS[0].flatMap((_, row) => COLUMNS.map((column) => column[row]));
  const expected = await original.values("vertex", [...SEEDED, "--set", `WORLD=${rows}`]);
  need(
    !changedOutput(await yours.values("vertex", [...SEEDED, ...settings]), expected),
    "The locations are right, but the position is not. Each of the three vectors gives one " +
      "coordinate, as its dot product with `local`. Which side of `mul` does that?",
  );
};

export const statePosition: Goal = async (yours, original) => {
  const position = yours.varying("vertex", "inputs", "POSITION");
  need(
    position.location === 0,
    `\`position\` has location ${position.location}. Put the attribute before its type.`,
  );
  const moved = yours.compiledWith(`${yours.commandLine} ${MOVE_STATED}`).entry("vertex").inputs;
  const stated = moved.filter(({ location = 0 }) => location >= 64);
  const other = stated.find((input) => semanticOf(input) !== "POSITION");
  need(
    stated.some((input) => semanticOf(input) === "POSITION"),
    "`position` has location 0 only because it comes first. State it with `[[vk::location(N)]]`.",
  );
  need(!other, `Leave the location of \`${other && nameOf(other)}\` to the compiler.`);
  if (worldOf(yours)[0]?.type !== worldOf(original)[0].type) {
    return readColumns(yours, original);
  }
  keepVaryings(yours, original, "vertex");
  await keepValues(yours, original, "vertex");
};
