// The goal of each edit, by the name that its lesson's page gives in `<!-- goal: NAME -->`.
import { fitEightFloats, shrinkMaterial } from "./buffer-goals";
import { facetNormal, sampleUv, straightenFloor } from "./interpolation-goals";
import type { Goal } from "./keep";
import { readColumns, statePosition } from "./matrix-goals";
import { flipY, readAlphaAt84, shiftBindings } from "./porting-goals";
import { mendOverflow, mendRace } from "./testing-goals";
import { captureVelocity, matchApart, misspellColour, swapLocations } from "./varying-goals";

export const GOALS: Record<string, Goal> = {
  "swap-locations": swapLocations,
  "state-position": statePosition,
  "read-columns": readColumns,
  "match-apart": matchApart,
  "misspell-colour": misspellColour,
  "capture-velocity": captureVelocity,
  "shrink-material": shrinkMaterial,
  "straighten-floor": straightenFloor,
  "facet-normal": facetNormal,
  "sample-uv": sampleUv,
  "fit-eight-floats": fitEightFloats,
  "shift-bindings": shiftBindings,
  "read-alpha-at-84": readAlphaAt84,
  "flip-y": flipY,
  "mend-overflow": mendOverflow,
  "mend-race": mendRace,
};
