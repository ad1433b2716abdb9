// The experiments, in the order of the page. A panel has
//   id, name, title, about  its name in the address, in the list and on top, and what it is for
//   controls                functions of (lab, values so far) that each declare one control
//   edits(lab, values)      an edit (engine/edits.js) under the label of each row
// and, if it needs them,
//   switches, first         the edits' names on the switch, and which is on at first, counting from 1
//   measure(lab, values)    a further column of the table, and perhaps a sentence on it
//   chance(lab, values)     random edits of the same size, which the first edit's aim is set against
//   aimed                   what to call that aim
//   picked(values)          the units that the reader has picked, which the grid shows even with the edit off
//   goal(values)            the operators that the edit should turn one into the other

import { direction, rank, steering } from "./directions.js";
import { operator, purity, random, slot, units } from "./silencing.js";
import { unit, weights } from "./weights.js";

export const GROUPS = {
  "Silence units": [operator, random, purity, slot, units],
  "Move the activity": [direction, rank, steering],
  "Open the weights": [weights, unit],
};
export const PANELS = Object.values(GROUPS).flat();
