// A shader's flags. They are in its `// hlspv:` comment, as for `hlspv golden`, so that a link or
// a paste carries them. Without one, the compiler guesses the stage and the entry point.

export const FILE_NAME = "shader.hlsl";

export interface Target {
  /** What a profile begins with, such as "vs". */
  stage: string;
  entry: string;
}

export interface Edit {
  from: number;
  to: number;
  insert: string;
}

const COMMENT = /^[ \t]*\/\/[ \t]*hlspv:(.*)$/m;
const PROFILE = /(?<=^|\s)[-/]T\s*([a-z]+)_(\w+)/i;
const ENTRY = /(?<=^|\s)[-/]E\s*(\w+)/;
/** A word such as `run`, which must stay first. */
const COMMAND = /^\s*([a-z]+)(?=\s|$)/;
const MODEL = "6_6";

/** Finds the functions that look like entry points, with the stage of each. */
export type EntryGuesser = (source: string) => Target[];

export function commandLineOf(source: string, guess: EntryGuesser): string {
  const stated = source.match(COMMENT)?.[1];
  if (stated !== undefined) {
    return stated;
  }
  const targets = guess(source);
  const { stage = "ps", entry = "main" } =
    targets.find((target) => target.entry === "main") ?? targets[0] ?? {};
  return `-T ${stage}_${MODEL} -E ${entry}`;
}

/** Returns undefined if the flags have no -T, as a pipeline's have none. */
export function targetOf(source: string, guess: EntryGuesser): Target | undefined {
  const line = commandLineOf(source, guess);
  const stage = line.match(PROFILE)?.[1].toLowerCase();
  return stage ? { stage, entry: line.match(ENTRY)?.[1] ?? "main" } : undefined;
}

/** The edit that makes the comment name this target, and keeps its other flags. */
export function retarget(source: string, { stage, entry }: Target, guess: EntryGuesser): Edit {
  const line = commandLineOf(source, guess);
  const model = /^(as|ms|lib)$/.test(stage) ? MODEL : (line.match(PROFILE)?.[2] ?? MODEL);
  const command = line.match(COMMAND)?.[1].concat(" ") ?? "";
  const others = line.replace(COMMAND, "").replace(PROFILE, "").replace(ENTRY, "").trim();
  const insert = `// hlspv: ${command}-T ${stage}_${model} -E ${entry} ${others}`.trimEnd();
  const comment = source.match(COMMENT);
  const from = comment?.index ?? 0;
  return { from, to: from + (comment?.[0].length ?? 0), insert: comment ? insert : `${insert}\n` };
}
