// A panel's controls: how each is declared, read from the page's state, and shown.

import { byId, element } from "./dom.js";

/** One of `labels`, by its index. `without` is an index that is not on offer. */
export function choice(name, label, labels, initial, without = null) {
  const offered = [...labels.keys()].filter((index) => index !== without);
  const read = (text) => [Number.parseInt(text), initial, offered[0]].find((index) => offered.includes(index));
  const make = (set) => {
    const radios = offered.map((index) => radio(name, index, labels[index], () => set(index)));
    const group = { role: "radiogroup", "aria-label": label };
    const show = (value) => (radios[offered.indexOf(value)].firstChild.checked = true);
    return [element("div", { class: "control", ...group }, element("span", {}, label), ...radios), show];
  };
  return { name, shape: offered.join(), read, make };
}

export function slider(name, label, { min = 0, max, step = 1, initial }) {
  const read = (text) => {
    const asked = Number.isFinite(Number.parseFloat(text)) ? Number.parseFloat(text) : initial;
    return Math.min(Math.max(Math.round(asked / step) * step, min), max);
  };
  const make = (set) => {
    const id = `control-${name}`;
    const range = element("input", { id, type: "range", min, max, step, input: () => set(range.value) });
    const readout = element("output", { for: id, "aria-hidden": true });
    const show = (value) => (range.value = readout.value = value);
    return [element("div", { class: "control" }, element("label", { for: id }, label), range, readout), show];
  };
  return { name, shape: max, read, make };
}

/** A set of units, which the grid fills and this control empties. */
export function unitSet(name, units) {
  const read = (text = "") => {
    const named = new Set(text.split(".").filter((word) => /^\d+$/.test(word)).map(Number));
    return [...named].filter((unit) => unit < units).sort((u, v) => u - v);
  };
  const make = (set) => {
    const wake = element("button", { id: "wake", click: () => set("") }, "Wake them all");
    const count = element("span");
    const show = (value) => (count.textContent = `${value.length} picked`);
    return [element("div", { class: "control" }, count, wake), show];
  };
  return { name, shape: units, read, make };
}

export function radio(name, value, label, change) {
  return element("label", {}, element("input", { id: `${name}-${value}`, type: "radio", name, value, change }), label);
}

/** Which of a panel's edits is on, counting from 1. */
const editSwitch = ({ switches = ["On"], first = 1 }) => () => choice("edit", "Edit", ["Off", ...switches], first);

/** A panel's controls and their values. What a control offers may depend on the values of those before it. */
export function resolved(panel, lab, state) {
  const values = {};
  const controls = [editSwitch(panel), ...panel.controls].map((declare) => {
    const control = declare(lab, values);
    values[control.name] = control.read(state[control.name]);
    return control;
  });
  return { controls, values };
}

let made = new Map();

/** A control is remade only if what it offers has changed, so that it keeps the focus and the pointer. */
export function showControls(panel, controls, values, update) {
  const [before, box] = [made, byId("controls")];
  made = new Map();
  controls.forEach(({ name, shape, make }, place) => {
    const key = [panel.id, name, shape].join();
    const [node, show] = before.get(key) ?? make((value) => update({ [name]: String(value) }));
    made.set(key, [node, show]);
    if (!box.children[place]) box.append(node);
    else if (box.children[place] !== node) box.children[place].replaceWith(node);
    show(values[name]);
  });
  while (box.children.length > controls.length) box.lastChild.remove();
}
