// Starts the lab, and keeps everything on the page in step with its state.

import { readAddress, writeAddress } from "./address.js";
import { fetched, loadArrays } from "./assets.js";
import { radio, resolved, showControls } from "./controls.js";
import { byId, element, showInk, signed } from "./dom.js";
import { Engine } from "./engine/client.js";
import { Grid } from "./grid.js";
import { Pad } from "./pad.js";
import { GROUPS, PANELS } from "./panels/all.js";
import { showPortrait } from "./portrait.js";
import { Results } from "./results.js";
import { DIGITS, SYMBOLS, result } from "./task.js";

const INITIAL = { a: "s7.0", op: "s12.0", b: "s6.0", panel: PANELS[0].id };
const PADS = { a: "first digit", op: "operator", b: "second digit" };

class Page {
  #view; // what the state means: its panel, the controls' values and the edits
  #behind = false;
  #running = false;

  constructor(lab, engine) {
    Object.assign(this, { lab, engine, results: new Results(lab.expressions) });
    this.pads = Object.entries(PADS).map(
      ([name, label]) => new Pad(name, label, lab.samples, (text) => this.update({ [name]: text })),
    );
    this.grid = new Grid(lab, (unit) => this.#press(unit));
    byId("pads").append(...this.pads.map((pad) => pad.element));
    for (const [title, panels] of Object.entries(GROUPS)) {
      const radios = panels.map(({ id, name }) => radio("panel", id, name, () => this.update({ panel: id })));
      byId("chooser").append(element("p", {}, title), ...radios);
    }
    byId("credit").textContent = `This painter is ${lab.name}.`;
    byId("shuffle").addEventListener("click", () => this.#shuffle());
    byId("share").addEventListener("click", () => this.#share());
    addEventListener("hashchange", () => this.open());
  }

  open() {
    this.state = INITIAL;
    this.update(readAddress());
  }

  update(changes) {
    const state = (this.state = { ...this.state, ...changes });
    const panel = PANELS.find(({ id }) => id === state.panel) ?? PANELS[0];
    const { controls, values } = resolved(panel, this.lab, state);
    const variants = { Intact: {}, ...panel.edits(this.lab, values) };
    this.#view = { panel, values, edits: Object.values(variants) };
    this.address = writeAddress({ panel: panel.id, ...values, a: state.a, op: state.op, b: state.b });

    Object.keys(PADS).forEach((name, place) => this.pads[place].hold(state[name]));
    byId(`panel-${panel.id}`).checked = true;
    byId("panel-title").textContent = panel.title;
    byId("panel-about").textContent = panel.about;
    byId("portrait").hidden = panel.id !== "unit";
    byId("share").textContent = "Copy a link to this";
    showControls(panel, controls, values, (change) => this.update(change));
    this.results.layOut(Object.keys(variants), panel.measure?.(this.lab, values));
    this.grid.showEdit(this.#view.edits[1], panel.id === "units");
    this.#showScores();
    this.#behind = true;
    if (!this.#running) this.#catchUp().catch(fail);
  }

  /** The reader's own sum comes first. Held-out sums are scored a few at a time while nothing changes. */
  async #catchUp() {
    this.#running = true;
    document.querySelector("main").ariaBusy = "true";
    while (this.#behind || this.engine.progress(this.#view.edits) < 1) {
      if (this.#behind) {
        this.#behind = false;
        await this.#showSum(this.#view);
      } else {
        await this.engine.scoreSome(this.#view.edits);
        this.#showScores();
      }
    }
    document.querySelector("main").ariaBusy = "false";
    this.#running = false;
  }

  #showScores() {
    const answers = this.#view.edits.map((edit) => this.engine.answers(edit));
    answers.forEach((given, place) => given && answers[0] && this.results.showScores(place, given, answers[0]));
    byId("progress").value = this.engine.progress(this.#view.edits);
  }

  async #showSum({ panel, values, edits }) {
    const { readings, variants } = await this.engine.call("look", this.pads.map((pad) => pad.image), edits);
    if (panel !== this.#view.panel) return; // the table now has other rows
    const symbols = this.pads.map((pad, place) => pad.symbol ?? readings[place].symbol);
    const complete = !this.pads.some((pad) => pad.blank);
    const truth = complete ? result([symbols[0], symbols[1] - DIGITS, symbols[2]]) : null;
    this.pads.forEach((pad, place) => pad.showReading(readings[place]));
    variants.forEach((variant, place) => this.results.showPainting(place, variant, truth));
    this.grid.showActivity(variants[0].activity);
    showInk(byId("painting"), variants[0].painting);
    showVerdict(variants[0].answer, complete && symbols.map((symbol) => SYMBOLS[symbol]).join(" "), truth);
    if (panel.id === "unit") await showPortrait(this.lab, this.engine, values.unit);
  }

  #press(unit) {
    if (this.#view.panel.id !== "units") {
      this.update({ panel: "unit", unit: String(unit) });
      return byId("controls").scrollIntoView({ block: "nearest" }); // on a phone, the portrait is far above
    }
    const { silenced } = this.#view.values;
    const toggled = silenced.includes(unit) ? silenced.filter((other) => other !== unit) : [...silenced, unit];
    this.update({ silenced: toggled.join(".") });
  }

  #shuffle() {
    const any = (list) => Math.floor(Math.random() * list.length);
    const [a, op, b] = this.lab.expressions[any(this.lab.expressions)];
    const sample = (symbol) => `s${symbol}.${any(this.lab.samples[symbol])}`;
    this.update({ a: sample(a), op: sample(DIGITS + op), b: sample(b) });
  }

  async #share() {
    try {
      await navigator.clipboard.writeText(this.address);
      byId("share").textContent = "Copied";
    } catch {
      byId("share").textContent = "Copy it from the address bar"; // plain HTTP has no clipboard
    }
  }
}

function showVerdict(answer, sum, truth) {
  let remark = element("span", { class: "bad" }, `✗ but ${sum} is ${signed(truth ?? 0)}`);
  if (truth === null) remark = sum ? `(${sum} has no answer)` : "(a slate is blank)";
  else if (answer === truth) remark = element("span", { class: "good" }, `✓ right for ${sum}`);
  byId("verdict").replaceChildren("The network paints ", element("b", {}, signed(answer)), " ", remark);
}

function fail(error) {
  byId("notice").textContent = `The lab has stopped: ${error.message}`;
  byId("notice").hidden = false;
  throw error;
}

async function start() {
  const engine = new Engine();
  const [facts, arrays] = await Promise.all([
    fetched("lab.json").then((response) => response.json()),
    loadArrays("page.safetensors"),
    engine.start(),
  ]);
  new Page({ ...facts, ...arrays }, engine).open();
  byId("notice").hidden = true;
  byId("share").hidden = document.querySelector("main").hidden = false;
}

start().catch(fail);
