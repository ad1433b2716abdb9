// Typing a sum anywhere on the page. Keys that follow each other closely are a line, which is read as a whole.

import { byId } from "./dom.js";
import { DIGITS, SYMBOLS } from "./task.js";

const [FIRST, OPERATOR, SECOND] = [0, 1, 2];
const PAUSE_MS = 1500; // ends a line, so that a later digit replaces the last and does not make a number with it
const SPELLINGS = { "-": "−", "*": "×", x: "×", X: "×", "/": "÷", ":": "÷" };

const symbolOf = (key) => SYMBOLS.indexOf(SPELLINGS[key] ?? key);
const kindOf = (key) => (symbolOf(key) < 0 ? "?" : symbolOf(key) < DIGITS ? "d" : "o");

/** A line as "d" for each digit, "o" for each operator and "?" for any other key. */
const shapeOf = (line) => line.map(kindOf).join("");

/** The slate of each key of a line, if it fits the slates. A digit goes to `start`, unless it is part of a whole sum. */
function placesOf(line, start) {
  return {
    d: [start],
    o: [OPERATOR],
    do: [start, OPERATOR],
    od: [OPERATOR, SECOND],
    dod: [FIRST, OPERATOR, SECOND],
    dodo: [FIRST, OPERATOR, SECOND, OPERATOR],
  }[shapeOf(line)];
}

export class Typing {
  #pads;
  #line = [];
  #start = FIRST;
  #written = []; // the slates that the line has filled, in order
  #time = 0; // of the line's last key

  constructor(pads) {
    this.#pads = pads;
    addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.#take(event)) event.preventDefault();
    });
    for (const name of ["pointerdown", "change", "hashchange"]) addEventListener(name, () => this.#endLine());
  }

  /** Act on a key, and say whether it was ours. */
  #take({ key, target, timeStamp }) {
    const focused = this.#pads.findIndex((pad) => pad.element.contains(target));
    const onSlate = target === this.#pads[focused]?.slate;
    if (key === "Shift") return false;
    if (onSlate && [" ", "=", "Enter"].includes(key)) {
      if (key !== " ") this.#line = [];
    } else if (symbolOf(key) >= 0 || (onSlate && key.length === 1)) {
      if (timeStamp - this.#time > PAUSE_MS || !this.#line.length) this.#beginLine(focused === SECOND ? SECOND : FIRST);
      this.#time = timeStamp;
      this.#add(key);
    } else if (focused >= 0 && ["Backspace", "Delete"].includes(key)) {
      this.#wipe(key === "Delete" ? focused : this.#lastFilled(focused));
    } else {
      this.#endLine();
      return false;
    }
    return true;
  }

  #add(key) {
    const shape = shapeOf([...this.#line, key]);
    if (shape === "dodd") return this.#beginSum(key);
    if (["oo", "dodoo"].includes(shape)) this.#line.pop(); // the reader is trying one operator after another
    this.#line.push(key);
    const places = placesOf(this.#line, this.#start);
    if (!places) return this.#refuse();
    const symbols = new Map(places.map((place, at) => [place, symbolOf(this.#line[at])]));
    symbols.forEach((symbol, place) => this.#pads[place].type(symbol));
    this.#written = places;
    this.#pads[(places.at(-1) + 1) % this.#pads.length].slate.focus();
  }

  /** A digit straight after a sum. The rest of that sum is wiped, lest 3+12 should be answered as 2+1. */
  #beginSum(digit) {
    for (const place of [OPERATOR, SECOND]) this.#pads[place].type(null);
    this.#beginLine(FIRST);
    this.#add(digit);
    sayOfTyping(`A slate takes one digit, so ${digit} begins a new sum.`);
  }

  /** Leave blank what the line has filled, so that no other sum is answered in its place. */
  #refuse() {
    for (const place of this.#written) this.#pads[place].type(null);
    if (this.#written.length) this.#pads[this.#written[0]].slate.focus();
    this.#written = this.#written.slice(0, 1);
    sayOfTyping(`“${this.#line.join("")}” does not fit the slates. Type one digit, then + − × or ÷, then one digit.`);
  }

  /** The slate that Backspace wipes: the one just typed on, or else the nearest that holds something. */
  #lastFilled(focused) {
    const nearest = this.#pads.findLastIndex((pad, place) => place <= focused && !pad.blank);
    return this.#written.at(-1) ?? Math.max(nearest, FIRST);
  }

  #wipe(place) {
    this.#endLine();
    this.#pads[place].type(null);
    this.#pads[place].slate.focus();
  }

  #beginLine(start) {
    [this.#line, this.#written, this.#start] = [[], [], start];
  }

  #endLine() {
    this.#beginLine(FIRST);
  }
}

/** Say why typing was refused. The next change to the page's state takes it back. */
export function sayOfTyping(text) {
  byId("typing-note").textContent = text;
}
