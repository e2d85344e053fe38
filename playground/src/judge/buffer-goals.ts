// The goals that are about packing a constant buffer.
import { need } from "./hint";
import { areNear, type Goal, keepValues } from "./keep";
import { bufferOf, type Field, filledWith } from "./layout";
import type { Subject } from "./subject";

/** Says where the first gap is, since that is where to look. */
function firstGap(fields: Field[]): string {
  const slots = fields.flatMap(({ name, offsets }) => offsets.map((offset) => ({ name, offset })));
  slots.sort((left, right) => left.offset - right.offset);
  const at = slots.findIndex(({ offset }, index) => slots[index + 1]?.offset !== offset + 4);
  return `The first padding is at byte ${slots[at].offset + 4}, in or after \`${slots[at].name}\`.`;
}

export const shrinkMaterial: Goal = async (yours, original) => {
  const { size, fields } = bufferOf(yours);
  const before = bufferOf(original).fields;
  for (const { name, type } of before) {
    const now = fields.find((field) => field.name === name);
    need(now, `Keep \`${name}\` in the buffer: the application still sets it.`);
    need(now.type === type, `Keep \`${name}\` a \`${type}\`, and change only the order.`);
  }
  const added = fields.find(({ name }) => !before.some((field) => field.name === name));
  need(!added, `\`${added?.name}\` only gives padding a name. Fill a gap with an old member.`);
  need(
    size <= 64,
    `The buffer has ${size} bytes. ${firstGap(fields)} Which member would fit into a gap?`,
  );
  need(
    bufferOf(yours.compiledWith(original.commandLine)).size <= 64,
    "It is a flag that shrinks your buffer. Do it by the order of the members.",
  );
  await keepValues(yours, original, "pixel");
};

/** For each bar that the shader draws, the place in the buffer of the float that it shows. */
async function placesOfBars(subject: Subject): Promise<number[]> {
  const eight = [0, 1, 2, 3, 4, 5, 6, 7];
  const heights = eight.map((place) => (place + 1) / 8);
  const { flags, files } = filledWith(subject, heights);
  const values = await subject.values("pixel", [...flags, "--size", "8x8"], files);
  const isLit = (x: number, y: number) => values.get("SV_TARGET")?.[4 * (8 * y + x)];
  return eight.map((x) => eight.filter((y) => isLit(x, y)).length - 1);
}

/** Members may be split, merged and renamed. One that is as it was must keep its own bars. */
export const fitEightFloats: Goal = async (yours, original) => {
  const { size, fields } = bufferOf(yours);
  const other = fields.find(({ type }) => !/^float(32_t)?(?!\d\d)/.test(type));
  need(!other, `\`${other?.name}\` is of type \`${other?.type}\`, but the C struct holds floats.`);
  const count = fields.flatMap(({ offsets }) => offsets).length;
  need(count <= 8, `The buffer holds ${count} floats. Add no padding: eight fill 32 bytes.`);
  need(count === 8, `The buffer holds only ${count} floats. The application still has eight.`);
  need(
    size === 32,
    `The buffer has ${size} bytes. ${firstGap(fields)} ` +
      (fields.some(({ type }) => type.includes("["))
        ? "Each element of an array takes a whole row."
        : "A vector never crosses from one row into the next."),
  );

  const bars = await placesOfBars(yours);
  need(
    new Set(bars).size === 8 && !bars.includes(-1),
    "The buffer has 32 bytes, but not each of its floats has a bar. None of them may be padding.",
  );
  for (const old of bufferOf(original).fields) {
    const places = bars.splice(0, old.offsets.length).map((place) => 4 * place);
    const now = fields.find(({ name }) => name === old.name)?.offsets;
    need(
      now?.length !== places.length || areNear(now, places),
      `The buffer is right, but the bars of \`${old.name}\` have moved. Draw them in the old order.`,
    );
  }
};
