// The goals of the lesson on testing. The student can change the lesson's tests and their macros,
// so these call the shader's functions from an entry point of their own.
import { need } from "./hint";
import { areNear, type Goal } from "./keep";
import type { Subject } from "./subject";

/** What the expression, in which `t` is the thread, comes to in each thread of one group. */
async function results(subject: Subject, threads: number, expression: string): Promise<number[]> {
  const caller = subject.followedBy(`RWStructuredBuffer<uint> the_results;
    [numthreads(${threads}, 1, 1)]
    void the_exercise(uint t : SV_GroupIndex) { the_results[t] = ${expression}; }`);
  const called = caller.compiledWith(`${caller.commandLine} -E the_exercise`);
  need(!called.error, `Keep the lesson's functions as they are called (${called.error?.message}).`);
  return (await called.run(["--elements", `the_results=${threads}`])).get("THE_RESULTS") ?? [];
}

const WIDE = "The sum needs 33 bits, and a `uint` has 32. A `float` has only 24.";
/** Pairs of numbers, each with the likely reason that an `average` fails on it. */
const PAIRS: [a: number, b: number, reason: string][] = [
  [10, 20, "It was right for small numbers, and must stay so."],
  [0, 8, "It was right for small numbers, and must stay so."],
  [20, 10, "`b - a` wraps around too, when `a` is the larger."],
  [3, 5, "Halving each number loses a half from both."],
  [7, 7, "Halving each number loses a half from both."],
  [3, 4, "It rounds down."],
  [4, 3, "It rounds down, whichever number is the larger."],
  [3000000000, 3000000002, WIDE],
  [4294967295, 4294967295, WIDE],
  [4294967295, 1, WIDE],
  [2147483649, 4000000004, WIDE],
  [1, 4294967294, WIDE],
];

export const mendOverflow: Goal = async (yours) => {
  yours.entry("compute");
  const calls = PAIRS.map(([a, b], at) => `t == ${at} ? average(${a}u, ${b}u) : `);
  const got = await results(yours, PAIRS.length, `${calls.join("")}0`);
  for (const [at, [a, b, reason]] of PAIRS.entries()) {
    const wanted = Math.floor((a + b) / 2);
    need(got[at] === wanted, `\`average(${a}, ${b})\` is ${got[at]}, not ${wanted}. ${reason}`);
  }
};

export const mendRace: Goal = async (yours, original) => {
  // In a single wave, a barrier without GroupSync would do. One that asks for waves is granted them.
  const usesWaves = yours.capabilities.some((name) => name.startsWith("GroupNonUniform"));
  const waves = ["--wave-size", usesWaves ? "32" : "4"];
  // With the lesson's flags, since the student's could allow the race.
  const strict = yours.compiledWith(original.commandLine);
  const { stderr } = await strict.command("run", waves);
  const fault = stderr.match(/error: (.*)/)?.[1] ?? "";
  need(
    !fault.includes("'blended'"),
    `The fault is now in \`blended\`, where each thread needs its own element: ${fault}.`,
  );
  const runsWith = async (allowed: string) =>
    !(await strict.command("run", [...waves, "--allow", allowed])).status;
  if (fault) {
    need(
      !(await runsWith("race,unset")),
      "A thread can still read a cell before its neighbour has written it. " +
        "All must wait for each other, after the write and before the read.",
    );
    need(
      !(await runsWith("race,unset,barrier")),
      "Only some of the threads reach the barrier. All of the group must.",
    );
  }
  const blended = (await strict.run([])).get("BLENDED");
  need(
    areNear(blended, [5, 15, 25, 35, 45, 55, 65, 35]),
    `The race is gone, but \`blended\` holds ${blended?.join(", ") ?? "nothing"}. ` +
      "Each thread should blend its value with that of the next.",
  );
  need(
    areNear(await results(strict, 8, "blend(2 * t * t, t)"), [1, 5, 13, 25, 41, 61, 85, 49]),
    "`blended` is right, but `blend` must work for any values that the threads give it.",
  );
};
