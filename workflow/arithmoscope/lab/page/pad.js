// A slate to draw on, its list of samples, and what the network reads on it.
// What a pad holds is a text: "s7.2" is sample 2 of symbol 7, and "d…" is a drawing.

import { element, picture, showInk } from "./dom.js";
import { GRID, decodeStrokes, encodeStrokes, fitted } from "./strokes.js";
import { DIGITS, SYMBOLS } from "./task.js";

const SCALE = 6;

export class Pad {
  #samples;
  #changed;
  #drawing = null; // the pointer that is down

  /** `changed(text)` is called as the reader draws or picks. */
  constructor(name, label, changed) {
    this.#changed = changed;
    this.side = name === "op" ? 22 : 20;
    this.choices = [...SYMBOLS.keys()].filter((symbol) => symbol >= DIGITS === (name === "op"));
    this.slate = element("canvas", {
      class: "slate",
      width: GRID * SCALE,
      height: GRID * SCALE,
      tabindex: 0,
      role: "application",
      "aria-label": `Slate for the ${label}: draw, or type a symbol`,
      pointerdown: (event) => this.#begin(event),
      pointermove: (event) => this.#extend(event),
      lostpointercapture: () => (this.#drawing = null),
    });
    this.list = element(
      "select",
      { "aria-label": `Sample for the ${label}`, change: () => this.#pick(Number(this.list.value)) },
      element("option", { value: "", hidden: "", disabled: "" }, "✎"),
      ...this.choices.map((symbol) => element("option", { value: symbol }, SYMBOLS[symbol])),
    );
    const tool = (text, title, click) => element("button", { title, "aria-label": title, click }, text);
    this.another = tool("↻", `Other handwriting for the ${label}`, () => this.#pick(this.symbol));
    this.seen = picture(`The ${label} as the network sees it`);
    this.reading = element("span", { class: "reading" });
    this.hint = element("p", { class: "hint small" }, "Strokes add up. ⌫ starts afresh.");
    // Typing goes to the pad that has the focus, which Safari does not give to a clicked button.
    const focus = ({ target }) => target.focus({ preventScroll: true });
    this.element = element(
      "div",
      { id: `pad-${name}`, click: focus, change: focus },
      this.slate,
      element("div", { class: "tools" }, this.list, this.another, tool("⌫", `Wipe the ${label}`, () => changed("d"))),
      element("div", { class: "seen" }, this.seen, this.reading),
      this.hint,
    );
  }

  /**
   * Show what `text` describes, where `samples[symbol][i]` is an image.
   * This sets `image`, and `symbol`, which is null for a drawing.
   */
  hold(text, samples) {
    if (text === this.text && samples === this.#samples) return;
    this.#samples = samples;
    const [, symbol, index] = (/^s(\d+)\.(\d+)$/.exec(text) ?? []).map(Number);
    const sample = this.choices.includes(symbol) ? this.#samples[symbol][index] : undefined;
    [this.text, this.symbol, this.index] = sample ? [text, symbol, index] : [text, null, 0];
    this.strokes = text.startsWith("d") ? decodeStrokes(text.slice(1)) : [];
    this.image = sample ?? fitted(this.strokes, this.side);
    this.blank = !sample && !this.strokes.length;
    this.list.value = this.symbol ?? "";
    this.another.disabled = !sample;
    this.hint.hidden = !this.strokes.length;
    showInk(this.seen, this.image, 255);
    this.#redraw();
  }

  showReading({ symbol, confidence }) {
    const read = ["reads ", element("b", {}, SYMBOLS[symbol]), ` ${Math.floor(100 * confidence)}%`];
    this.reading.replaceChildren(...(this.blank ? ["blank"] : read));
    this.reading.classList.toggle("bad", !this.blank && !this.choices.includes(symbol));
  }

  #pick(symbol) {
    const next = symbol === this.symbol ? (this.index + 1) % this.#samples[symbol].length : 0;
    this.#changed(`s${symbol}.${next}`);
  }

  /** Show the first sample of a symbol, or with null nothing. */
  type(symbol) {
    this.#changed(symbol === null ? "d" : `s${symbol}.0`);
  }

  #point({ clientX, clientY }) {
    const box = this.slate.getBoundingClientRect();
    const shares = [(clientX - box.left) / box.width, (clientY - box.top) / box.height];
    return shares.map((share) => Math.min(Math.max(Math.floor(share * GRID), 0), GRID - 1));
  }

  #begin(event) {
    if (event.button !== 0 || this.#drawing !== null) return;
    this.slate.setPointerCapture(event.pointerId);
    this.#drawing = event.pointerId;
    this.#changed(`d${encodeStrokes([...this.strokes, [this.#point(event)]])}`);
  }

  #extend(event) {
    if (event.pointerId !== this.#drawing || !this.strokes.length) return;
    const [point, stroke] = [this.#point(event), this.strokes.at(-1)];
    if (Math.hypot(...point.map((x, axis) => x - stroke.at(-1)[axis])) < 2.5) return; // keeps the link short
    this.#changed(`d${encodeStrokes([...this.strokes.slice(0, -1), [...stroke, point]])}`);
  }

  #redraw() {
    const pen = this.slate.getContext("2d");
    pen.reset();
    pen.scale(SCALE, SCALE);
    if (this.symbol !== null) return pen.drawImage(this.seen, 0, 0, GRID, GRID);
    Object.assign(pen, { lineWidth: 4.5, lineCap: "round", lineJoin: "round", strokeStyle: "#f6f3e8" });
    Object.assign(pen, { font: "7px system-ui", textAlign: "center", fillStyle: "#8a96a1" });
    if (this.blank) pen.fillText("draw or type", GRID / 2, GRID / 2 + 2);
    pen.translate(0.5, 0.5);
    for (const stroke of this.strokes) {
      pen.moveTo(stroke[0][0] - 0.01, stroke[0][1]); // a line of no length would leave no dot
      stroke.forEach(([x, y], i) => {
        const [nextX, nextY] = stroke[i + 1] ?? [x, y];
        pen.quadraticCurveTo(x, y, (x + nextX) / 2, (y + nextY) / 2);
      });
    }
    pen.stroke();
  }
}
