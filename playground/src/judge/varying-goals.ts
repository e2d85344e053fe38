// The goals that are about a stage's inputs and outputs.
import { need } from "./hint";
import { type Goal, keepValues, keepVaryings } from "./keep";
import { nameOf, semanticOf } from "./subject";

const BRACES = "If you moved a member: an initializer in braces fills the members in order.";

export const swapLocations: Goal = async (yours, original) => {
  keepVaryings(yours, original, "vertex");
  const instance = yours.varying("vertex", "outputs", "SV_InstanceID").location;
  const uv = yours.varying("vertex", "outputs", "TEXCOORD0").location;
  need(
    instance === 0 && uv === 1,
    `The output \`instance\` has location ${instance}, and \`uv\` has ${uv}. ` +
      "Outputs that are no built-in are numbered in order of declaration.",
  );
  await keepValues(yours, original, "vertex", {
    flags: ["--instances", "3"],
    advice: `The locations are right. ${BRACES}`,
  });
};

export const matchApart: Goal = async (yours, original) => {
  keepVaryings(yours.apart("vertex"), original.apart("vertex"), "vertex");
  keepVaryings(yours.apart("pixel"), original.apart("pixel"), "pixel");
  const written = yours.apart("vertex").entry("vertex").outputs;
  for (const input of yours.apart("pixel").entry("pixel").inputs) {
    const output = written.find(({ location }) => location === input.location);
    need(
      input.builtin || !input.live || (output && semanticOf(output) === semanticOf(input)),
      `Apart, the pixel shader reads \`${nameOf(input)}\` from location ${input.location}, where ` +
        `the vertex shader writes ${output ? `\`${nameOf(output)}\`` : "nothing"}.`,
    );
  }
  await keepValues(yours, original, "vertex", { advice: `The locations agree. ${BRACES}` });
  await keepValues(yours, original, "pixel", {
    advice: "It must still paint with `COLOR`, and take its light from `NORMAL`.",
  });
};

export const misspellColour: Goal = async (yours, original) => {
  const [vertex, pixel] = [yours.apart("vertex"), yours.apart("pixel")];
  const error = vertex.error ?? pixel.error;
  need(
    !error,
    `That error is not from linking: a stage has it alone too (${error?.message}). ` +
      "Change only the semantic, the word after the colon.",
  );
  need(
    yours.commandLine.includes("--stage"),
    "Keep both stages in the first line, to be linked. A stage alone accepts any semantic.",
  );
  const written = vertex.entry("vertex").outputs.map(semanticOf);
  need(written.includes("COLOR"), "Leave the vertex shader's `COLOR`, and change `ToPixel`'s.");
  keepVaryings(vertex, original.apart("vertex"), "vertex");
  const read = pixel.entry("pixel").inputs.filter(({ live }) => live);
  const unwritten = read.filter((input) => !input.builtin && !written.includes(semanticOf(input)));
  const semantics = read.map(semanticOf);
  need(
    unwritten.length,
    "The stages still link: the vertex shader writes all that the pixel shader reads. " +
      "Letter case and an index of 0 make no difference to a semantic.",
  );
  need(
    !semantics.includes("COLOR"),
    "Linking fails, but `COLOR` is still right. Misspell that one.",
  );
  need(
    unwritten.length === 1 && semantics.includes("NORMAL"),
    "Misspell `COLOR` alone, and leave `NORMAL` as it was.",
  );
  need(yours.error, "Keep the lesson's flags in the first line, so that linking can object.");
};

export const captureVelocity: Goal = async (yours, original) => {
  keepVaryings(yours, original, "vertex");
  const [velocity, ...copies] = yours
    .entry("vertex")
    .outputs.filter((output) => semanticOf(output) === "VELOCITY");
  need(
    velocity.capture || copies.length,
    "`velocity` is not captured at all. It needs an entry in the list of `--stream-output`.",
  );
  need(
    !copies.length,
    velocity.capture
      ? "`velocity` is captured whole, but another entry for it still makes a copy."
      : "A part of `velocity` is still captured through a copy. The mask names the components.",
  );
  await keepValues(yours, original.compiledWith("-T vs_6_0"), "vertex");
};
