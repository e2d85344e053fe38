// Each prediction, in the words that students use.
import assert from "node:assert/strict";
import { test } from "node:test";
import { judgePrediction } from "../../src/judge/prediction";

/** Guesses that are right, and wrong ones with a part of the hint for each. */
type Guesses = [right: string[], wrong: Record<string, string>];

/** By the number of the lesson, in the order of its predictions. */
const GUESSES: Record<number, Guesses[]> = {
  1: [
    [
      [
        "location 0",
        " Location=0. ",
        "zero",
        "still 0, not 7",
        "the first one",
        "TEXCOORD7 -> location 0",
        "0 because 7 is a label",
        "０",
      ],
      {
        "location 7": "only a label",
        1: "built-in",
        3: "too high",
        "-1": "too low",
        "0.5": "too high",
        "0 or 7": "one number",
        "0/7": "one number",
        "not 0": "one number",
        TEXCOORD0: "one number",
      },
    ],
  ],
  2: [
    [
      ["loc 4", "four", "it moves from 3 to 4", "location 4 (it was 3)"],
      { 3: "where it was", 5: "from 0", 2: "too low", TEXCOORD4: "one number" },
    ],
    [
      ["TEXCOORD8", "texcoord 8", "index 8", "4 + 4 = 8", "`TEXCOORD8`"],
      {
        TEXCOORD5: "after a vector",
        7: "four rows",
        TEXCOORD18: "too high",
        "location 8": "the index itself",
      },
    ],
  ],
  3: [
    [
      ["location 11", "eleven", "4+5+2", "11 = 4 + 5 + 2"],
      { 9: "three weights", 10: "One short", 1: "too low" },
    ],
  ],
  4: [
    [
      [
        "element 0",
        "ClipDistance[0]",
        "the first",
        "the 1st",
        "[0]",
        "SV_ClipDistance1 is element 0",
      ],
      {
        1: "only gives the order",
        "element 2": "where it was",
        3: "too high",
        "CullDistance[0]": "the element itself",
      },
    ],
  ],
  5: [
    [
      ["location 1", "one", "#1", "1, counting from zero", "1, zero-based", "the second one"],
      { 2: "compiled apart", 0: "order of semantic", 4: "too high" },
    ],
  ],
  6: [
    [
      ["location 2", "2, per patch", "It's two"],
      { 0: "compiled apart", 1: "one more member", 6: "however many points" },
    ],
  ],
  7: [
    [
      ["byte 12", "offset 0xC", "buffer 0 at byte 12", "3 * 4", "twelve", "12 bytes in"],
      { 4: "where it was", "byte 28": "buffer 1", 3: "four bytes", 16: "too high" },
    ],
  ],
  8: [
    [
      [
        "binding 13",
        "set 0, binding 13",
        "t3 + 10 = 13",
        "thirteen",
        "13 in set 0",
        "binding=13, set=0",
      ],
      { "binding 3": "register's number", 10: "shift alone", 23: "samplers", 130: "too high" },
    ],
  ],
  9: [
    [
      [
        "Flat",
        "it's flat",
        "nointerpolation",
        "flat, not smooth",
        "not interpolated",
        "flat, integers cannot be blended",
        "flat because integers can't be smooth",
      ],
      {
        smooth: "a third of the way",
        "an error": "it compiles",
        "not flat": "one of the words",
        "flat or smooth": "You name flat and smooth",
      },
    ],
  ],
  10: [
    [
      ["byte 8", "bytes 8 to 15", "8-15", "at 8 instead of 12", "from 12 to 8"],
      { "byte 12": "where C had it", 16: "only if it would cross", 4: "too low" },
    ],
    [
      [
        "byte 96",
        "ninety-six",
        "32 + 4*16 = 96",
        "96..99",
        "32 + (4 x 16) = 96",
        "32 + (4 * 16)",
        "60h",
      ],
      { 64: "two weights", 48: "as C does", 84: "Direct3D", 112: "too high" },
    ],
  ],
  11: [
    [
      ["byte 96", "0x60", "96, not 84", "the 96th byte"],
      { 84: "Direct3D's byte", 72: "as C does", 80: "too low" },
    ],
  ],
  12: [
    [
      ["5", "five", "it wraps to 10, so 5", "5u", "10/2", "(4294967295 + 11) % 4294967296 / 2 = 5"],
      { "2,147,483,653": "true average", 10: "halved", 6: "too high" },
    ],
  ],
};

for (const lesson of LESSONS) {
  const predictions = lesson.exercises.filter((exercise) => exercise.kind === "predict");
  for (const [index, prediction] of predictions.entries()) {
    test(`prediction ${index + 1} of "${lesson.title}" is judged by its value`, () => {
      const [right, wrong] = GUESSES[Number.parseInt(lesson.id, 10)][index];
      assert.ok(right.length >= 3 && Object.keys(wrong).length >= 3);
      for (const guess of [prediction.value, ...right]) {
        const { isRight, words } = judgePrediction(prediction, guess);
        assert.ok(isRight, `${guess}: ${words}`);
      }
      for (const [guess, hint] of Object.entries(wrong)) {
        const { isRight, words } = judgePrediction(prediction, guess);
        assert.ok(!isRight && words.includes(hint), `${guess}: ${words}`);
      }
    });
  }
}
