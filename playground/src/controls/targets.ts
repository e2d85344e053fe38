// What a choice of stage, entry, model or linking does to a shader's flags.
import type { Entry } from "hlspv/editor";
import type { Flags, Target } from "../flags";

/** The stages that can be linked, in the order of a pipeline. */
export const PIPELINE = ["vs", "hs", "ds", "gs", "as", "ms", "ps"];
const MESH_PIPELINE = ["as", "ms", "ps"];
const VERTEX_PIPELINE = ["vs", "hs", "ds", "gs", "ps"];
const FIRST_MODELS: Record<string, string> = { as: "6_5", ms: "6_5", lib: "6_3" };

/** Raises a model that is too old to have the stage. */
function targetOf(stage: string, entry: string, model: string): Target {
  const first = FIRST_MODELS[stage] ?? model;
  const isTooOld = model.localeCompare(first, "en", { numeric: true }) < 0;
  return { stage, entry, model: isTooOld ? first : model };
}

/** A stage brings along an entry that suits it, unless the present one does. */
export function withStage(flags: Flags, stage: string, functions: Entry[]): Flags {
  const [{ entry, model }] = flags.targets;
  const suited = functions.filter((each) => each.stage === stage).map((each) => each.entry);
  const chosen = suited.includes(entry) ? entry : (suited.at(0) ?? entry);
  return { ...flags, targets: [targetOf(stage, chosen, model)] };
}

/** An entry brings along its stage, if that is known. */
export function withEntry(flags: Flags, entry: string, functions: Entry[]): Flags {
  const [{ stage, model }] = flags.targets;
  const known = functions.find((each) => each.entry === entry)?.stage;
  return { ...flags, targets: [targetOf(known ?? stage, entry, model)] };
}

export function withModel(flags: Flags, model: string): Flags {
  return { ...flags, targets: flags.targets.map((target) => ({ ...target, model })) };
}

/** Gives one stage of a pipeline its entry. An empty entry leaves the stage out. */
export function withLinkedStage(flags: Flags, stage: string, entry: string): Flags {
  const { model } = flags.targets.find((target) => target.stage === stage) ?? flags.targets[0];
  const targets = flags.targets.filter((target) => target.stage !== stage);
  if (entry) {
    targets.push(targetOf(stage, entry, model));
  }
  targets.sort((left, right) => PIPELINE.indexOf(left.stage) - PIPELINE.indexOf(right.stage));
  return { ...flags, targets };
}

/** Links the chosen entry with the likeliest one for each other stage. */
export function linked(flags: Flags, functions: Entry[]): Flags {
  const [chosen] = flags.targets;
  const candidates = [chosen, ...functions];
  const first = candidates.find(({ stage }) => stage !== "ps" && PIPELINE.includes(stage ?? ""));
  const stages = MESH_PIPELINE.includes(first?.stage ?? "") ? MESH_PIPELINE : VERTEX_PIPELINE;
  const targets = stages.flatMap((stage) => {
    const found = candidates.find((each) => each.stage === stage);
    return found ? [targetOf(stage, found.entry, chosen.model)] : [];
  });
  return { ...flags, command: flags.command || "link", isLinked: true, targets };
}

/** Keeps the first stage. */
export function unlinked(flags: Flags): Flags {
  const command = flags.command === "link" ? "" : flags.command;
  return { ...flags, command, isLinked: false, targets: flags.targets.slice(0, 1) };
}
