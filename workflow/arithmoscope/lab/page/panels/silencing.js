// Panels that set the activity of some units to 0.

import { choice, slider, unitSet } from "../controls.js";
import { OPERATORS, SLOTS, slotAccuracy } from "../task.js";
import { counted, drawControl, drawn, everyDraw, specificityMeasure, tagged, targetControl } from "./shared.js";

const silencing = (units, kind, more = "") => ({ [`Without ${counted(units.length, kind)}${more}`]: { silenced: units } });
const silencingTagged = (units, target) => silencing(units, "unit", ` tagged ${OPERATORS[target]}`);

export const operator = {
  id: "operator",
  name: "An operator's units",
  title: "Can it forget one operator?",
  about:
    "Some units are tagged with an operator, because their weights resemble its picture. Silence them all. " +
    "If they are that operator's circuit, it should suffer more than the others, and more than by chance.",
  controls: [targetControl],
  edits: (lab, { target }) => silencingTagged(tagged(lab, target), target),
  measure: specificityMeasure,
  chance: everyDraw("silenced"),
};

export const random = {
  id: "random",
  name: "Targeted or random",
  title: "Would any units have done?",
  about:
    "Losing units hurts, whichever they are. So silence the tagged ones, then the same number picked at random. " +
    "The tag means something only if its aim beats nearly every draw.",
  controls: [targetControl, drawControl],
  edits: (lab, values) => ({ ...operator.edits(lab, values), ...silencing(drawn(lab, values), "random unit") }),
  switches: ["Tagged", "Random"],
  first: 2,
  measure: specificityMeasure,
  chance: operator.chance,
};

export const purity = {
  id: "purity",
  name: "Purest first",
  title: "How many does it take?",
  about:
    "Silence an operator's units one by one, starting with those whose tag is least in doubt. A sudden drop " +
    "means that a few units do the work; a slow slide, that many share it.",
  controls: [
    targetControl,
    (lab, { target }) => {
      const max = tagged(lab, target).length;
      return slider("purest", "Units", { max, initial: Math.ceil(max / 2) });
    },
  ],
  edits: (lab, { target, purest }) => silencingTagged(tagged(lab, target).slice(0, purest), target),
  measure: specificityMeasure,
};

export const slot = {
  id: "slot",
  name: "Blind a slot",
  title: "Who paints the tens?",
  about:
    "The painting has three slots, and some units leave their mark mostly in one. Silence a slot's most devoted " +
    "painters, and see whether the rest of the answer survives.",
  controls: [
    () => choice("slot", "Slot", SLOTS, 1),
    (lab) => slider("painters", "Units", { max: lab.units, initial: Math.ceil(lab.units / 8) }),
  ],
  edits: (lab, { slot, painters }) => silencing(lab.painters[slot].slice(0, painters), `${SLOTS[slot]} painter`),
  measure: (lab, { slot }) => ({
    title: "Slot right",
    unit: "%",
    note: `The last column scores the ${SLOTS[slot]} slot alone, on the sums that put something in it.`,
    of: (answers) => slotAccuracy(lab.expressions, answers, slot),
  }),
};

export const units = {
  id: "units",
  name: "By hand",
  title: "Pick your own victims",
  about:
    "Click squares in the trunk to silence them. Start with the brightest: how few does it take to spoil your " +
    "sum, and how many other sums go with it?",
  controls: [(lab) => unitSet("silenced", lab.units)],
  edits: (_, { silenced }) => silencing(silenced, "unit"),
  picked: ({ silenced }) => silenced,
};
