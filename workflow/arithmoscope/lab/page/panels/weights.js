// Panels on the weights of the trunk's first layer.

import { slider } from "../controls.js";
import { TIMES } from "../task.js";
import { counted, drawControl, drawn, everyDraw, specificityMeasure, tagged, targetControl } from "./shared.js";

export const weights = {
  id: "weights",
  name: "ROW, SLOT, RANDOM",
  title: "Cut the weights, as the paper does",
  about:
    "ROW sets all the weights of an operator's units to zero. SLOT zeroes only the third that looks at the " +
    "operator, so they still see both digits. RANDOM is ROW on as many units picked at random.",
  controls: [targetControl, drawControl],
  edits: (lab, values) => {
    const units = tagged(lab, values.target);
    const size = counted(units.length, "unit");
    return {
      [`ROW, ${size}`]: { rows: units },
      [`SLOT, ${size}`]: { slots: units },
      [`RANDOM, ${size}`]: { rows: drawn(lab, values) },
    };
  },
  switches: ["ROW", "SLOT", "RANDOM"],
  measure: specificityMeasure,
  chance: everyDraw("rows"),
  aimed: "ROW's aim",
};

export const unit = {
  id: "unit",
  name: "Meet one unit",
  title: "What does one unit look for, and paint?",
  about:
    "Click any square in the trunk. Its prototype is shown by the three pictures that best match its weights, " +
    "and its footprint by switching it on alone. The table shows how much it would be missed.",
  controls: [(lab) => slider("unit", "Unit", { max: lab.units - 1, initial: tagged(lab, TIMES)[0] ?? 0 })],
  edits: (_, { unit }) => ({ [`Without unit ${unit}`]: { silenced: [unit] } }),
  picked: ({ unit }) => [unit],
};
