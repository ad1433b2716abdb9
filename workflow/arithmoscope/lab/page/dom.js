// Making elements, and putting pixels on canvases.

const SLATE = [19, 26, 32];
const CHALK = [246, 243, 232];
const ADDED = [255, 112, 88];
const TAKEN = [86, 180, 233];

export const byId = (id) => document.getElementById(id);

/** An element. An attribute that is a function listens for the event of that name. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") made.addEventListener(name, value);
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

export const picture = (label) => element("canvas", { role: "img", "aria-label": label });
export const signed = (value, digits = 0) => value.toFixed(digits).replace("-", "−");
export const hue = (op) => `--hue: var(${op < 0 ? "--untagged" : `--op-${op}`})`;

/** Show an image that is 28 pixels high, whose full ink is `white`. */
export function showInk(canvas, pixels, white = 1) {
  show(canvas, pixels, (value) => [CHALK, value / white]);
}

/** Show a difference of images: red where ink is added, blue where it is taken away. */
export function showDifference(canvas, pixels) {
  const largest = Math.max(...pixels.map(Math.abs)) || 1;
  show(canvas, pixels, (value) => [value > 0 ? ADDED : TAKEN, Math.abs(value) / largest]);
}

function show(canvas, pixels, shade) {
  const image = new ImageData(pixels.length / 28, 28);
  pixels.forEach((value, at) => {
    const [colour, strength] = shade(value);
    image.data.set([...SLATE.map((dark, i) => dark + strength * (colour[i] - dark)), 255], 4 * at);
  });
  [canvas.width, canvas.height] = [image.width, image.height];
  canvas.getContext("2d").putImageData(image, 0, 0);
}
