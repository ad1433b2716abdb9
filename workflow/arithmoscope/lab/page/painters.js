// The painters that the lab offers, and the switch between them.

import { loadArrays, loadJson } from "./assets.js";
import { choice } from "./controls.js";
import { byId } from "./dom.js";
import { Engine } from "./engine/client.js";

// The number of a unit and the length of a push mean something in one painter only.
const FORGOTTEN = { silenced: "", unit: "", lambda: "" };

/** Each painter's `lab`, which is all that the page knows of it, and its `engine`, which is not yet started. */
export async function loadPainters() {
  const load = async (facts) => ({
    lab: { ...facts, ...(await loadArrays(`${facts.folder}/page.safetensors`)) },
    engine: new Engine(facts.folder, facts.expressions.length),
  });
  const { painters } = await loadJson("lab.json");
  return Promise.all(painters.map(load));
}

/** Put the switch on the page. `read(text)` gives the place of the painter that a state names. */
export function painterSwitch(painters, update) {
  const { read, make } = choice("painter", "Painter", painters.map(({ lab }) => lab.label), 0);
  const [node, show] = make((place) => update({ painter: String(place), ...FORGOTTEN }));
  byId("painters").append(node);
  byId("painters").hidden = painters.length < 2;
  return { read, show };
}
