// A shader's flags. They are in its `// hlspv:` comment, as for `hlspv golden`, so that a link or
// a paste carries them. The compiler guesses a stage or an entry point that the comment leaves out.
import type { Entry } from "hlspv/editor";

export const FILE_NAME = "shader.hlsl";

export interface Target {
  /** What a profile begins with, such as "vs". */
  stage: string;
  /** What it ends with, such as "6_0". */
  model: string;
  entry: string;
}

/** A command line, taken apart. Each word keeps its quotes. */
export interface Flags {
  /** A word such as `run`, which must stay first. It may be empty. */
  command: string;
  /** Whether the targets are the stages of a pipeline. Otherwise there is one. */
  isLinked: boolean;
  targets: Target[];
  others: string[];
}

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

/** Lists every function, with the likely entry points first. */
export type EntryGuesser = (source: string) => Entry[];

export const USUAL_MODEL = "6_6";

const COMMENT = /^[ \t]*\/\/[ \t]*hlspv:(.*)$/m;

/** Whether the flags are another compiler's, which name a stage and an entry in another way. */
export function isForeign(line: string): boolean {
  return /^\s*([a-z]+\s+)?(glslang|glslc)(\s|$)/.test(line);
}

/** Splits flags as a response file does. Each word keeps its quotes, and a `#` remark is one word. */
export function splitWords(line: string): string[] {
  return line.match(/#.*|'[^']*'|(?:\\"|"(?:\\"|[^"])*"|\S)+/g) ?? [];
}

/** The words as a program gets them. */
export function wordsOf(line: string): string[] {
  return splitWords(withoutRemark(line)).map(
    (word) => word.match(/^'(.*)'$/)?.[1] ?? word.replace(/\\(")|"/g, "$1"),
  );
}

function withoutRemark(line: string): string {
  const last = splitWords(line).at(-1);
  return last?.startsWith("#") ? line.slice(0, -last.length) : line;
}

/** Removes a word such as `link` that comes first, and returns it. */
export function takeCommand(words: string[]): string {
  return words.splice(0, /^[a-z]+$/.test(words[0] ?? "") ? 1 : 0).join();
}

/** Removes each use of a flag from the words, and returns their values. */
export function takeValues(words: string[], flag: string): string[] {
  const values: string[] = [];
  const pattern = new RegExp(`^[-/]${flag}=?(.*)`);
  for (let at = 0; at < words.length; ) {
    const joined = words[at].match(pattern)?.[1];
    if (joined === undefined) {
      at++;
    } else {
      const [, next = ""] = words.splice(at, joined ? 1 : 2);
      values.push(joined || next);
    }
  }
  return values;
}

function statedLine(source: string): string {
  return source.match(COMMENT)?.[1] ?? "";
}

function profileOf(word: string): Omit<Target, "entry"> {
  const [stage, ...model] = word.toLowerCase().split("_");
  return { stage, model: model.join("_") };
}

/** Removes each `--stage` from the words, and returns what they name. */
export function takeStages(words: string[]): Target[] {
  const stages: Target[] = [];
  while (words.includes("--stage")) {
    const [, profile = "", entry = ""] = words.splice(words.indexOf("--stage"), 4);
    stages.push({ ...profileOf(profile), entry });
  }
  return stages;
}

/** `main` is the entry if it suits, as it is for the command. Otherwise the likeliest is. */
function guessedEntry(functions: Entry[], stage?: string): string {
  const main = functions.find(({ entry }) => entry === "main");
  const suited = functions.find((each) => (stage ? each.stage === stage : each.stage));
  const chosen = main && (stage || main.stage) ? main : (suited ?? main ?? functions.at(0));
  return chosen?.entry ?? "main";
}

export function takeTarget(words: string[], functions: () => Entry[]): Target {
  const word = takeValues(words, "T").at(-1);
  const profile = word ? profileOf(word) : undefined;
  const entry = takeValues(words, "E").at(-1) || guessedEntry(functions(), profile?.stage);
  const stageOfEntry = () => functions().find((each) => each.entry === entry)?.stage ?? "ps";
  return { ...(profile ?? { stage: stageOfEntry(), model: USUAL_MODEL }), entry };
}

/** Undefined if the comment has another program's flags, or those of `hlspv test`. */
export function flagsOf(source: string, guess: EntryGuesser): Flags | undefined {
  const line = statedLine(source);
  if (isForeign(line) || /^\s*([a-z]+\s+)?test(\s|$)/.test(line)) {
    return undefined;
  }
  const others = splitWords(line);
  const command = takeCommand(others);
  const stages = takeStages(others);
  const isLinked = stages.length > 0;
  const targets = isLinked ? stages : [takeTarget(others, () => guess(source))];
  return { command, isLinked, targets, others };
}

function lineOf({ command, isLinked, targets, others }: Flags): string {
  const named = targets.map(({ stage, model, entry }) =>
    isLinked
      ? `--stage ${stage}_${model} ${entry} ${FILE_NAME}`
      : `-T ${stage}_${model} -E ${entry}`,
  );
  return [command, ...named, ...others].join(" ").trim();
}

/**
 * A comment that says all is passed on as it is, so that messages quote the user's own words. Only
 * a remark is left out, since it would swallow any flag that the page adds.
 */
export function commandLineOf(source: string, guess: EntryGuesser): string {
  const line = statedLine(source);
  const hasProfile = takeValues(splitWords(line), "T").length > 0;
  const hasEntry = takeValues(splitWords(line), "E").length > 0 || /\bmain\s*\(/.test(source);
  const flags = hasProfile && hasEntry ? undefined : flagsOf(source, guess);
  return withoutRemark(flags && !flags.isLinked ? lineOf(flags) : line);
}

/** The flags that decide which functions the source has. */
export function readingFlagsOf(source: string): string {
  const words = splitWords(statedLine(source));
  const version = takeValues(words, "HV").filter((year) => /^20(1[678]|2[1x])$/.test(year));
  const macros = takeValues(words, "D").filter(Boolean);
  return [...version.map((year) => `-HV ${year}`), ...macros.map((each) => `-D ${each}`)].join(" ");
}

/** The edit that makes the comment state these flags. */
export function restate(source: string, flags: Flags): Edit {
  const insert = `// hlspv: ${lineOf(flags)}`;
  const comment = source.match(COMMENT);
  const from = comment?.index ?? 0;
  return { from, to: from + (comment?.[0].length ?? 0), insert: comment ? insert : `${insert}\n` };
}
