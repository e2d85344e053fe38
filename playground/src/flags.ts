// A shader's flags. They are in its `// hlspv:` comment, as for `hlspv golden`, so that a link or
// a paste carries them. Without one, the stage and the entry are read from the source.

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

interface Definition {
  name: string;
  /** Its attributes and signature, and the struct that it returns. */
  head: string;
  body: string;
}

const COMMENT = /^[ \t]*\/\/[ \t]*hlspv:(.*)$/m;
const PROFILE = /(?<=^|\s)[-/]T\s*([a-z]+)_(\w+)/i;
const ENTRY = /(?<=^|\s)[-/]E\s*(\w+)/;
const MODEL = "6_6";

/** The first mark that a function has gives its stage. */
const MARKS: [string, RegExp][] = [
  ["lib", /\[\s*shader\s*\(/i],
  ["hs", /\[\s*patchconstantfunc/i],
  ["ms", /\[\s*outputtopology/i],
  ["ds", /\[\s*domain/i],
  ["gs", /\[\s*maxvertexcount/i],
  ["cs", /\[\s*numthreads/i],
  ["ps", /SV_(Target|Depth)/i],
  ["vs", /SV_(Position|VertexID)/i],
];

/** The text before each outermost pair of braces, and the text within it. */
function* outermostBlocks(source: string): Generator<[string, string]> {
  const code = source.replace(/\/\/.*|\/\*[\s\S]*?(\*\/|$)|^\s*#.*/gm, "");
  let [depth, start, open] = [0, 0, 0];
  for (const { 0: mark, index } of code.matchAll(/[{};]/g)) {
    if (mark === "{" && depth++ === 0) {
      open = index;
    } else if (mark === "}" && depth > 0 && --depth === 0) {
      yield [code.slice(start, open), code.slice(open, index)];
    }
    start = depth ? start : index + 1;
  }
}

function definitionsOf(source: string): Definition[] {
  const structs = new Map<string, string>();
  const definitions = [];
  for (const [head, body] of outermostBlocks(source)) {
    const struct = head.match(/\b(?:struct|class)\s+(\w+)/);
    const signature = head.replace(/\[[^\]]*\]+/g, " ").match(/\b(\w+)\s+(\w+)\s*\(/);
    if (struct) {
      structs.set(struct[1], body);
    } else if (signature) {
      definitions.push({
        name: signature[2],
        head: head + (structs.get(signature[1]) ?? ""),
        body,
      });
    }
  }
  return definitions;
}

function stageOf({ head, body }: Definition): string | undefined {
  return body.includes("DispatchMesh") ? "as" : MARKS.find(([, mark]) => mark.test(head))?.[0];
}

/** The functions that look like entries, with the stage of each. */
export function targetsOf(source: string): Target[] {
  return definitionsOf(source).flatMap((definition) => {
    const stage = stageOf(definition);
    return stage ? [{ stage, entry: definition.name }] : [];
  });
}

export function commandLineOf(source: string): string {
  const stated = source.match(COMMENT)?.[1];
  if (stated !== undefined) {
    return stated;
  }
  const targets = targetsOf(source);
  const { stage = "ps", entry = "main" } =
    targets.find((target) => target.entry === "main") ?? targets[0] ?? {};
  return `-T ${stage}_${MODEL} -E ${entry}`;
}

/** Undefined where the flags name no one profile, as those of a pipeline. */
export function targetOf(source: string): Target | undefined {
  const line = commandLineOf(source);
  const stage = line.match(PROFILE)?.[1].toLowerCase();
  return stage ? { stage, entry: line.match(ENTRY)?.[1] ?? "main" } : undefined;
}

/** The edit that makes the comment name this target, and keeps its other flags. */
export function retarget(source: string, { stage, entry }: Target): Edit {
  const line = commandLineOf(source);
  const model = /^(as|ms|lib)$/.test(stage) ? MODEL : (line.match(PROFILE)?.[2] ?? MODEL);
  const others = line.replace(PROFILE, "").replace(ENTRY, "").trim();
  const insert = `// hlspv: -T ${stage}_${model} -E ${entry} ${others}`.trimEnd();
  const comment = source.match(COMMENT);
  const from = comment?.index ?? 0;
  return { from, to: from + (comment?.[0].length ?? 0), insert: comment ? insert : `${insert}\n` };
}
