// The arithmetic, and the scores of a list of answers. An expression is [a, op, b].

export const OPERATORS = ["+", "−", "×", "÷"];
export const SYMBOLS = [..."0123456789", ...OPERATORS];
export const SLOTS = ["sign", "tens", "units"];
export const DIGITS = 10;
export const TIMES = 2;
export const DIVIDE = 3;

/** The value of an expression, or null if it has none. */
export function result([a, op, b]) {
  if (a >= DIGITS || b >= DIGITS || op < 0 || (op === DIVIDE && b === 0)) return null;
  return [a + b, a - b, a * b, Math.floor(a / b)][op];
}

/** The percentage of the expressions that `counts` for which `holds(expression, answer)`; NaN if none counts. */
function percentage(expressions, answers, counts, holds) {
  const counted = expressions.flatMap((e, i) => (counts(e) ? [holds(e, answers[i])] : []));
  return (100 * counted.filter(Boolean).length) / counted.length;
}

export function accuracies(expressions, answers) {
  const right = (e, answer) => answer === result(e);
  return OPERATORS.map((_, op) => percentage(expressions, answers, (e) => e[1] === op, right));
}

/** Eq. 8: the points that the target loses, less the mean that the other operators lose. */
export function specificity(before, after, target) {
  const losses = before.map((accuracy, op) => accuracy - after[op]);
  const total = losses.reduce((sum, loss) => sum + loss);
  return losses[target] - (total - losses[target]) / (losses.length - 1);
}

/** How often one slot is right, among the results that put something in it. */
export function slotAccuracy(expressions, answers, slot) {
  const shown = (r) => [Number(r < 0), Math.floor(Math.abs(r) / 10), Math.abs(r) % 10][slot];
  const filled = (e) => SLOTS[slot] === "units" || shown(result(e)) > 0;
  return percentage(expressions, answers, filled, (e, answer) => shown(answer) === shown(result(e)));
}

/** How often a sum with `source` gets the answer of `goal`, among those where the two answers differ. */
export function flipRate(expressions, answers, source, goal) {
  const wanted = ([a, , b]) => result([a, goal, b]);
  const counts = (e) => e[1] === source && wanted(e) !== null && wanted(e) !== result(e);
  return percentage(expressions, answers, counts, (e, answer) => answer === wanted(e));
}
