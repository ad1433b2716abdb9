// The experiments, in the order of the page. A panel has
//   id, name, title, about  its name in the address, in the list and on top, and what it is for
//   controls                functions of (lab, values so far) that each declare one control
//   edits(lab, values)      an edit (engine/edits.js) under the label of each row
//   measure(lab, values)    optionally, a further column of the table

import { direction, rank, steering } from "./directions.js";
import { operator, purity, random, slot, units } from "./silencing.js";
import { unit, weights } from "./weights.js";

export const GROUPS = {
  "Silence units": [operator, random, purity, slot, units],
  "Move the activity": [direction, rank, steering],
  "Open the weights": [weights, unit],
};
export const PANELS = Object.values(GROUPS).flat();
