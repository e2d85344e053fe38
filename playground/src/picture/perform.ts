// The worker's main job: runs a shader in each way that the page shows, and gathers the results.
import type { Compiler, Diagnostic, Reflection } from "hlspv";
import { Inspector } from "hlspv/editor";
import { FILE_NAME } from "../flags";
import type { Input } from "./inputs";
import type { Command } from "./jobs";
import { abridged, diagnosticsOf, type Step, splitTrace, type Table, tablesOf } from "./messages";
import { differingPixels, type NamedPicture } from "./pixels";
import { type Choices, Plan, runFlagsOf, STEP_LIMIT } from "./plan";
import { scriptOf, withoutFlags } from "./shell";

export interface Program {
  source: string;
  /** Its flags. */
  line: string;
}

export interface Request extends Program {
  choices: Choices;
  beside?: "apart" | "C struct" | (Program & { caption: string });
  /** A pixel or a thread, as `--trace` takes it, in the view with that caption or else the last. */
  traced?: { caption?: string; place: string };
}

/** One run. */
export interface View {
  caption: string;
  /** Whether it is of the user's shader, and not of a lesson's goal. */
  isOwn: boolean;
  /** The commands that give the same in a shell. */
  script: string;
  succeeded: boolean;
  /** Faults, and what `printf` printed. */
  report: string;
  pictures: NamedPicture[];
  tables: Table[];
  trace: Step[];
}

export interface Outcome {
  /** As a Plan has them; empty if the shader does not compile. */
  stages: string;
  takesMesh: boolean;
  inputs: (Input & { value: string })[];
  /** None if the runner lacks the stages. */
  views: View[];
  /** How many pixels differ, if the first two views are to be compared and both were drawn. */
  differing?: number;
  /** What `hlspv test` says, if the shader has tests. */
  tests?: { succeeded: boolean; report: string };
  diagnostics: Diagnostic[];
}

interface Run {
  caption: string;
  command: Command;
  isOwn?: boolean;
}

const APART = "Compiled apart";
/** These may stand in a shader's comment, but mean nothing to its tests. */
const ONLY_FOR_RUN = [
  ...["-T", "/T", "-E", "/E"],
  "--set",
  "--elements",
  "--seed",
  "--dispatch",
  "--size",
  "--image",
  "--trace",
];

/** The runner compiles without optimizing, which leaves more inputs in use. */
function planOf(compiler: Compiler, { source, line }: Program, choices: Choices): Plan | undefined {
  const unoptimized = /\s[-/]O\w\b/.test(line) ? line : `${line} -O0`;
  const result = new Inspector(compiler).inspect(unoptimized, { [FILE_NAME]: source });
  if (!result.succeeded) {
    return undefined;
  }
  const { modules }: Reflection = JSON.parse(result.listings.reflection.text || '{"modules":[]}');
  return new Plan(source, line, modules, choices);
}

function drawingOf(plan?: Plan): Command | undefined {
  return plan?.stages === "vertex" ? plan.silhouette() : plan?.command();
}

/** Of two runs, the first shows what was meant. */
function drawingsOf(compiler: Compiler, plan: Plan, { beside, choices }: Request): Run[] {
  const command = drawingOf(plan);
  if (!command) {
    return [];
  }
  if (typeof beside === "object") {
    const goal = drawingOf(planOf(compiler, beside, choices));
    const first = goal ? [{ caption: beside.caption, command: goal, isOwn: false }] : [];
    return [...first, { caption: "Your shader", command }];
  }
  if (beside === "C struct" && plan.stages !== "vertex") {
    return [
      { caption: "Each member set by name", command },
      { caption: "Copied from a C struct", command: plan.fromCStructs() },
    ];
  }
  if (plan.stages === "vertex,pixel") {
    return [
      { caption: "Linked by semantic", command },
      { caption: APART, command: plan.command("--apart") },
    ];
  }
  return [{ caption: "", command }];
}

function viewOf(compiler: Compiler, { caption, command, isOwn = true }: Run, place?: string): View {
  const words = place ? [...command.words, "--trace", place] : command.words;
  const { status, stdout, stderr, pictures } = compiler.command(words, command.files);
  const { trace, rest } = splitTrace(stderr);
  return {
    caption,
    isOwn,
    script: scriptOf(command),
    succeeded: status === 0,
    report: abridged(rest),
    pictures: Array.from(pictures, ([path, picture]) => ({
      name: path.replace(/\.png$/, ""),
      ...picture,
    })),
    tables: status === 0 ? tablesOf(stdout) : [],
    trace,
  };
}

function viewsOf(compiler: Compiler, plan: Plan, request: Request) {
  const { traced, beside } = request;
  const runs = drawingsOf(compiler, plan, request);
  const chosen = runs.find(({ caption }) => caption === traced?.caption) ?? runs.at(-1);
  const views = runs.map((run) => viewOf(compiler, run, run === chosen ? traced?.place : ""));
  const differing = views.length === 2 ? differingPixels(views[0], views[1]) : undefined;
  // Unless a lesson is about it, the stages apart are worth showing only if they draw otherwise.
  const isSame = differing === 0 || (!views[0]?.succeeded && views[0]?.report === views[1]?.report);
  if (views[1]?.caption === APART && beside !== "apart" && isSame) {
    return { views: [{ ...views[0], trace: views.flatMap(({ trace }) => trace) }] };
  }
  if (plan.stages === "vertex") {
    views.push(viewOf(compiler, { caption: "Vertices", command: plan.command() }));
  }
  return { views, differing };
}

function testsOf(compiler: Compiler, { source, line }: Program): Outcome["tests"] {
  if (!/^\s*TEST(_GROUP)?\s*\(/m.test(source)) {
    return undefined;
  }
  const flags = runFlagsOf(line);
  const kept = withoutFlags(flags, ONLY_FOR_RUN);
  const words = ["test", ...STEP_LIMIT, ...(flags.includes("--stage") ? [] : kept), FILE_NAME];
  const { status, stdout, stderr } = compiler.command(words, { [FILE_NAME]: source });
  return { succeeded: status === 0, report: abridged(splitTrace(stderr + stdout).rest) };
}

export function perform(compiler: Compiler, asked: Request): Outcome {
  // Faults and traces are shown at the editor's lines, which `#line` would renumber.
  const renumbers = /^\s*#\s*(line\b|\d)/m.test(asked.source);
  const request = renumbers ? { ...asked, line: `${asked.line} -ignore-line-directives` } : asked;
  const plan = planOf(compiler, request, request.choices);
  if (!plan) {
    return { stages: "", takesMesh: false, inputs: [], views: [], diagnostics: [] };
  }
  const shown = plan.isRunnable ? viewsOf(compiler, plan, request) : { views: [] };
  const tests = testsOf(compiler, request);
  const reports = [...shown.views.filter(({ isOwn }) => isOwn), ...(tests ? [tests] : [])];
  const failures = reports.filter(({ succeeded }) => !succeeded).map(({ report }) => report);
  return {
    stages: plan.stages || "library",
    takesMesh: plan.takesMesh,
    inputs: plan.isRunnable
      ? plan.inputs.map((each) => ({ ...each, value: plan.valueOf(each) }))
      : [],
    ...shown,
    tests,
    diagnostics: diagnosticsOf(failures),
  };
}
