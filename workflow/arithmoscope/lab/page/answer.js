// The reader's own sum: whether a painting is right for it, and the intact and edited paintings side by side.

import { byId, element, showInk, signed } from "./dom.js";
import { DIGITS, OPERATORS, SYMBOLS, result } from "./task.js";

/**
 * `right` is null if the answer cannot be judged. `symbols` has a null for a blank slate.
 * An edit with a `goal` is meant to turn the operator `from` into `to`, and is judged by that.
 */
export function judge(answer, symbols, goal) {
  const unjudged = (remark) => ({ right: null, remark });
  if (symbols.includes(null)) return unjudged("A slate is blank.");
  const [a, op, b] = [symbols[0], symbols[1] - DIGITS, symbols[2]];
  if (op < 0) return unjudged(`It takes your operator for the digit ${symbols[1]}. Wipe it, and draw it again.`);
  const sign = SYMBOLS[[a, b].find((symbol) => symbol >= DIGITS)];
  if (sign) return unjudged(`It takes one of your digits for ${sign}. Wipe it, and draw it again.`);
  if (goal && op !== goal.from) return unjudged(`This push is for sums with ${OPERATORS[goal.from]}.`);
  const wanted = goal?.to ?? op;
  const [truth, sum] = [result([a, wanted, b]), `${a} ${OPERATORS[wanted]} ${b}`];
  if (truth === null) return unjudged("Nothing can be divided by 0.");
  if (goal && truth === result([a, op, b])) return unjudged(`${sum} has the same answer: try other digits.`);
  const right = answer === truth;
  const outcome = goal ? `${right ? "steered" : "not steered"}: ` : right ? "" : "but ";
  return { right, remark: `${outcome}${sum} is ${signed(truth)}` };
}

/**
 * Why the intact painter's answer is wrong. `read` has the symbols that it read, and `known` those on the slates,
 * with a null for a drawing, whose meaning only the reader knows.
 */
export function blame(known, read) {
  const misread = known.findIndex((symbol, place) => symbol !== null && symbol !== read[place]);
  if (misread >= 0) return `It misread the ${SYMBOLS[known[misread]]} as ${SYMBOLS[read[misread]]}.`;
  const sum = read.map((symbol) => SYMBOLS[symbol]).join(" ");
  if (known.includes(null)) return `It read ${sum}. If that is what you drew, the mistake is the painter's own.`;
  return `It read ${sum} rightly, so the mistake is the painter's own.`;
}

export const mark = ({ right }) => (right === null ? "" : right ? "✓" : "✗");
export const tone = ({ right }) => (right === null ? "" : right ? "good" : "bad");

/** Take away the answers of a painter that is no longer the chosen one. */
export function clearAnswers() {
  for (const prefix of ["", "edited-"]) {
    showInk(byId(`${prefix}painting`), new Float32Array(28 * 84));
    byId(`${prefix}verdict`).textContent = "Loading the painter…";
  }
  byId("blame").textContent = "";
}

/** `shown` is the place of the edit that is on, or 0. */
export function showAnswers(variants, verdicts, labels, shown) {
  for (const [prefix, place] of [["", 0], ["edited-", shown]]) {
    const [{ painting, answer }, verdict] = [variants[place], verdicts[place]];
    const remark = element("span", { class: tone(verdict) }, `${mark(verdict)} ${verdict.remark}`);
    showInk(byId(`${prefix}painting`), painting);
    byId(`${prefix}verdict`).replaceChildren("It paints ", element("b", {}, signed(answer)), " ", remark);
  }
  byId("edited-label").textContent = shown ? labels[shown] : "The edit is off";
  byId("edited").classList.toggle("off", !shown);
}
