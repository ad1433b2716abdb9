// Drawings: lists of strokes, each a list of points [x, y] on a coarse grid.

export const GRID = 64;
const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const SIDE = 28;
const PEN = 2.6; // the width of a stroke in MNIST, and in the operators' font
const SMALLEST = 12; // a smaller scribble is not blown up to fill the box

export function encodeStrokes(strokes) {
  return strokes.map((stroke) => stroke.flat().map((n) => ALPHABET[n]).join("")).join(".");
}

export function decodeStrokes(text) {
  const point = (pair) => [...pair].map((letter) => ALPHABET.indexOf(letter));
  return text.split(".").map((stroke) => (stroke.match(/[\w-]{2}/g) ?? []).map(point)).filter((s) => s.length);
}

/** A 28×28 image, 0 to 255, made as MNIST's are: the longer side is `side`, and the mass is in the centre. */
export function fitted(strokes, side) {
  if (!strokes.length) return new Uint8Array(SIDE * SIDE);
  const axes = [0, 1].map((axis) => strokes.flat().map((point) => point[axis]));
  const lows = axes.map((values) => Math.min(...values));
  const spans = axes.map((values, axis) => Math.max(...values) - lows[axis]);
  const scale = (side - PEN) / Math.max(...spans, SMALLEST);
  const placed = (corner) => strokes.map((s) => s.map((p) => p.map((x, i) => corner[i] + scale * (x - lows[i]))));
  const centre = centreOfMass(inked(placed([PEN, PEN])));
  const inside = (x, axis) => Math.min(Math.max(x, PEN / 2), SIDE - 1 - PEN / 2 - scale * spans[axis]);
  return inked(placed(centre.map((x, axis) => inside(PEN + SIDE / 2 - x, axis))));
}

// A canvas would do this, but each browser smooths lines in its own way, and a link must give the same pixels.
function inked(strokes) {
  const image = new Uint8Array(SIDE * SIDE);
  for (const stroke of strokes) {
    const radius = stroke.length > 1 ? PEN / 2 : 0.8 * PEN; // the dots of ÷ are fatter than its bar
    stroke.forEach((end, i) => {
      const start = stroke[Math.max(i - 1, 0)];
      for (let at = 0; at < image.length; at++) {
        const cover = radius + 0.5 - distance(at % SIDE, Math.floor(at / SIDE), start, end);
        image[at] = Math.max(image[at], Math.round(255 * Math.min(cover, 1)));
      }
    });
  }
  return image;
}

function distance(x, y, [x0, y0], [x1, y1]) {
  const [dx, dy] = [x1 - x0, y1 - y0];
  const along = Math.min(Math.max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy || 1), 0), 1);
  return Math.sqrt((x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2);
}

function centreOfMass(image) {
  const moment = (weight) => image.reduce((sum, ink, at) => sum + ink * weight(at), 0);
  return [moment((at) => at % SIDE), moment((at) => Math.floor(at / SIDE))].map((m) => m / moment(() => 1));
}
