// The goals of the lesson on testing. The student can change the lesson's tests, so these add their
// own.
import { need } from "./hint";
import { areNear, type Goal } from "./keep";
import type { Subject } from "./subject";

/** Whether a group of eight threads passes these checks. */
async function passes(subject: Subject, checks: string): Promise<boolean> {
  const test = `#include <hlspv/test.h>\nTEST_GROUP(the_exercise, 8) { ${checks} }`;
  const { status } = await subject.followedBy(test).command("test", ["--filter", "the_exercise"]);
  return status === 0;
}

/** Pairs of numbers, each with the hint for an `average` that fails on it. */
const PAIRS: [pairs: string, hint: string][] = [
  ["10 20, 0 8", "`average` must still be there, and make 15 of 10 and 20."],
  ["20 10", "`average(20, 10)` is wrong now: `b - a` wraps around too, when `a` is the larger."],
  ["3 5, 7 7", "`average(3, 5)` is not 4. Halving each number loses a half from both."],
  ["3 4, 4 3", "`average(3, 4)` was 3, and should stay so: it rounds down."],
  [
    "3000000000 3000000002",
    "`average(3000000000u, 3000000002u)` is still wrong. The sum needs 33 bits, and a `float` has 24.",
  ],
  [
    "4294967295 4294967295, 4294967295 1, 2147483649 4000000004, 1 4294967294",
    "The lesson's test passes, but other large numbers still go wrong. Try 4294967295u with itself.",
  ],
];

function checkOf(pair: string): string {
  const [a, b] = pair.split(" ").map(Number);
  return `CHECK_EQUAL(average(${a}u, ${b}u), ${Math.floor((a + b) / 2)}u);`;
}

export const mendOverflow: Goal = async (yours) => {
  yours.entry("compute");
  for (const [pairs, hint] of PAIRS) {
    need(await passes(yours, pairs.split(", ").map(checkOf).join(" ")), hint);
  }
};

export const mendRace: Goal = async (yours, original) => {
  // In a single wave, a barrier without GroupSync would do. One that asks for waves is granted them.
  const usesWaves = yours.capabilities.some((name) => name.startsWith("GroupNonUniform"));
  const waves = ["--wave-size", usesWaves ? "32" : "4"];
  // With the lesson's flags, since the student's could allow the race.
  const strict = yours.compiledWith(original.commandLine);
  const runsWith = async (...flags: string[]) =>
    !(await strict.command("run", [...waves, ...flags])).status;
  if (!(await runsWith())) {
    need(
      !(await runsWith("--allow", "race,unset")),
      "A thread can still read a cell before its neighbour has written it. " +
        "All must wait for each other, after the write and before the read.",
    );
    need(
      !(await runsWith("--allow", "race,unset,barrier")),
      "Only some of the threads reach the barrier. All of the group must.",
    );
  }
  const blended = (await strict.run([])).get("BLENDED");
  need(
    areNear(blended, [5, 15, 25, 35, 45, 55, 65, 35]),
    `The race is gone, but \`blended\` holds ${blended?.join(", ") ?? "nothing"}. ` +
      "Each thread should blend its value with that of the next.",
  );
  const squares = "uint t = TEST_THREAD, next = (t + 1) % 8;";
  need(
    await passes(strict, `${squares} CHECK_EQUAL(blend(2 * t * t, t), t * t + next * next);`),
    "`blended` is right, but `blend` must work for any values that the threads give it.",
  );
};
