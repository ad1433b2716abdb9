// One unit's portrait: its footprint in the decoder's atlas (Figure 4), and its prototype (Figure 6).

import { byId, element, picture, showDifference, showInk, signed } from "./dom.js";
import { OPERATORS, SLOTS, SYMBOLS } from "./task.js";

export async function showPortrait(lab, engine, unit) {
  const rows = [...lab.prototypes[unit]];
  const images = rows.map((row) => lab.gallery[row]);
  const footprint = await engine.call("footprint", unit, lab.atlasStrength);
  const [{ painting, answer }] = (await engine.call("look", images, [{}])).variants;
  const figure = (id, caption, draw) => {
    const canvas = picture(caption);
    draw(canvas);
    return element("figure", { id }, canvas, element("figcaption", { class: "small" }, caption));
  };
  const sum = rows.map((row) => SYMBOLS[lab.gallerySymbols[row]]).join("\u00a0");
  const tag = lab.tags[unit] < 0 ? "has no tag" : `is tagged ${OPERATORS[lab.tags[unit]]}`;
  const purity = lab.tags[unit] < 0 ? "" : `, with a purity of ${lab.purity[unit].toFixed(2)}`;
  const shares = slotShares(footprint).map((share, slot) => `${share.toFixed(0)}% ${SLOTS[slot]}`);
  byId("portrait").replaceChildren(
    figure("prototype", `Its prototype looks most like ${sum}.`, (c) => showInk(c, sideBySide(images), 255)),
    figure("prototype-painting", `Shown that, the network paints ${signed(answer)}.`, (c) => showInk(c, painting)),
    figure("footprint", "Alone, it adds the red and removes the blue.", (c) => showDifference(c, footprint)),
    element("p", {}, `Unit ${unit} ${tag}${purity}. Its footprint is ${shares.join(", ")}.`),
  );
}

function sideBySide(images) {
  const pixel = (row, column) => images[Math.floor(column / 28)][28 * row + (column % 28)];
  return Uint8Array.from({ length: 28 * 84 }, (_, at) => pixel(Math.floor(at / 84), at % 84));
}

function slotShares(footprint) {
  const energies = SLOTS.map(() => 0);
  footprint.forEach((value, at) => (energies[Math.floor((at % 84) / 28)] += value ** 2));
  const total = energies.reduce((sum, energy) => sum + energy) || 1;
  return energies.map((energy) => (100 * energy) / total);
}
