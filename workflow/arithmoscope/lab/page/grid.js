// The units of the trunk's first layer, as a grid of buttons that the arrow keys move through.

import { byId, element, hue } from "./dom.js";
import { OPERATORS } from "./task.js";

export class Grid {
  /** `pressed(unit)` is called on a click, Enter or Space. */
  constructor(lab, pressed) {
    const columns = Math.ceil(Math.sqrt(lab.units));
    this.peaks = lab.peaks;
    this.cells = Array.from(lab.tags, (tag, unit) => {
      const title = `Unit ${unit}, ${tag < 0 ? "untagged" : `tagged ${OPERATORS[tag]}`}`;
      const keydown = (event) => {
        const across = getComputedStyle(byId("units")).gridTemplateColumns.split(" ").length;
        const moves = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across };
        if (!(event.key in moves)) return;
        event.preventDefault();
        this.cells[unit + moves[event.key]]?.focus();
      };
      const focus = () => this.cells.forEach((cell, other) => (cell.tabIndex = other === unit ? 0 : -1));
      const attributes = { title, "aria-label": title, style: hue(tag), tabindex: unit ? -1 : 0 };
      return element("button", { ...attributes, click: () => pressed(unit), keydown, focus }, element("span", {}, unit));
    });
    byId("units").style.setProperty("--columns", columns);
    byId("units").replaceChildren(...this.cells);
    const key = (tag, name) =>
      element("span", { style: hue(tag) }, `${lab.tags.filter((t) => t === tag).length} ${name}`);
    byId("legend").replaceChildren(...OPERATORS.map((sign, op) => key(op, `tagged ${sign}`)), key(-1, "untagged"));
    this.subject = lab.depth > 1 ? "unit of the trunk's first layer" : "unit";
  }

  showActivity(activity) {
    this.cells.forEach((cell, unit) => {
      const share = Math.min(Math.abs(activity[unit]) / (this.peaks[unit] || 1), 1);
      cell.style.setProperty("--activity", share.toFixed(3));
    });
  }

  /** Strike out the units that an edit touches, frame those that the reader `picked`, and say what a click does. */
  showEdit({ silenced = [], rows = [], slots = [] }, panel, picked = []) {
    const toggles = panel === "units";
    byId("units").classList.toggle("picking", toggles || panel === "unit");
    const edited = new Set([...silenced, ...rows, ...slots]);
    this.cells.forEach((cell, unit) => {
      cell.classList.toggle("edited", edited.has(unit));
      cell.classList.toggle("picked", picked.includes(unit));
      cell.ariaPressed = toggles ? String(picked.includes(unit)) : null;
    });
    const waiting = picked.length && !edited.size;
    const marks = waiting
      ? "Those that you picked are framed, and awake while the edit is off"
      : "Those that the edit touches are struck out";
    byId("units-note").textContent =
      `Each square is a ${this.subject}, and glows as it responds to your sum. ${marks}. ` +
      `Click one to ${toggles ? "silence it, or to wake it" : "see what it looks for and what it paints"}.`;
  }
}
