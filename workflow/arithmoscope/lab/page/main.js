// Starts the lab, and keeps everything on the page in step with its state.

import { readAddress, writeAddress } from "./address.js";
import { blame, clearAnswers, judge, showAnswers } from "./answer.js";
import { radio, resolved, showControls } from "./controls.js";
import { byId, element } from "./dom.js";
import { Grid } from "./grid.js";
import { Pad } from "./pad.js";
import { loadPainters, painterSwitch } from "./painters.js";
import { GROUPS, PANELS } from "./panels/all.js";
import { showPortrait } from "./portrait.js";
import { Results } from "./results.js";
import { story } from "./story.js";
import { DIGITS } from "./task.js";
import { Typing, sayOfTyping } from "./typing.js";

const INITIAL = { a: "s7.0", op: "s12.0", b: "s6.0", panel: PANELS[0].id };
const PADS = { a: "first digit", op: "operator", b: "second digit" };
const GESTURE_MS = 1000; // changes to one thing that follow each other this closely are one step for Back

class Page {
  #view; // what the state means: its panel, the controls' values, the rows' edits, and the random ones
  #last = {}; // what was changed last, and when
  #behind = false;
  #running = false;

  constructor(painters) {
    this.painters = painters;
    this.switch = painterSwitch(painters, (changes) => this.update(changes));
    this.pads = Object.entries(PADS).map(([name, label]) => new Pad(name, label, (text) => this.update({ [name]: text })));
    this.typing = new Typing(this.pads);
    byId("pads").append(...this.pads.map((pad) => pad.element));
    for (const [title, panels] of Object.entries(GROUPS)) {
      const radios = panels.map(({ id, name }) => radio("panel", id, name, () => this.update({ panel: id, edit: "" })));
      byId("chooser").append(element("p", {}, title), ...radios);
    }
    byId("shuffle").addEventListener("click", () => this.#shuffle());
    byId("share").addEventListener("click", () => this.#share());
    addEventListener("hashchange", () => this.open());
  }

  open() {
    [this.state, this.#last] = [{ ...INITIAL, ...readAddress() }, {}];
    this.#show(false);
  }

  update(changes) {
    const [names, time] = [Object.keys(changes).join(), performance.now()];
    const leaps = "panel" in changes || "painter" in changes;
    const step = leaps || names !== this.#last.names || time - this.#last.time > GESTURE_MS;
    [this.state, this.#last] = [{ ...this.state, ...changes }, { names, time }];
    this.#show(step);
  }

  #usePainter({ lab, engine }) {
    if (lab === this.lab) return;
    Object.assign(this, { lab, engine, results: new Results(lab.expressions) });
    this.grid = new Grid(lab, (unit) => this.#press(unit));
    byId("credit").textContent = `This painter is ${lab.name}.`;
    byId("portrait").replaceChildren();
    clearAnswers();
  }

  #show(step) {
    const painter = this.switch.read(this.state.painter);
    this.#usePainter(this.painters[painter]);
    const { state, lab } = this;
    const panel = PANELS.find(({ id }) => id === state.panel) ?? PANELS[0];
    const { controls, values } = resolved(panel, lab, state);
    const variants = { Intact: {}, ...(values.edit ? panel.edits(lab, values) : {}) };
    const [labels, edits] = [Object.keys(variants), Object.values(variants)];
    const chance = (values.edit && panel.chance?.(lab, values)) || [];
    this.#view = { panel, values, labels, edits, chance };
    // The address keeps what was set on other panels too.
    const shown = { painter, panel: panel.id, ...values };
    this.address = writeAddress({ ...shown, ...state, ...shown }, step);

    this.switch.show(painter);
    Object.keys(PADS).forEach((name, place) => this.pads[place].hold(state[name], lab.samples));
    sayOfTyping("");
    byId(`panel-${panel.id}`).checked = true;
    byId("panel-title").textContent = panel.title;
    byId("panel-about").textContent = panel.about;
    byId("portrait").hidden = panel.id !== "unit";
    byId("share").textContent = "Copy a link to this";
    showControls(panel, controls, values, (change) => this.#control(change));
    this.results.layOut(labels, values.edit, panel.measure?.(lab, values));
    this.grid.showEdit(edits[values.edit], panel.id, panel.picked?.(values));
    this.#showScores();
    this.#behind = true;
    document.querySelector("main").ariaBusy = "true";
    if (!this.#running) this.#catchUp().catch(fail);
  }

  /** A control that is moved switches on the edit that it changes. */
  #control(change) {
    const { panel, values } = this.#view;
    const edit = "draw" in change ? panel.switches.length : values.edit || panel.first || 1;
    this.update({ edit: String(edit), ...change });
  }

  /** The reader's own sum comes first, then the table's rows, then the random subsets, a few sums at a time. */
  async #catchUp() {
    this.#running = true;
    for (;;) {
      const { edits, chance } = this.#view;
      const due = [edits, chance].find((some) => some.length && this.engine.progress(some) < 1);
      document.querySelector("main").ariaBusy = String(this.#behind || due === edits);
      if (this.#behind) {
        this.#behind = false;
        await this.#showSum(this.#view);
      } else if (due) {
        await this.engine.scoreSome(due);
        this.#showScores();
      } else break;
    }
    this.#running = false;
  }

  #showScores() {
    const { edits, chance } = this.#view;
    const [answers, random] = [edits, chance].map((some) => some.map((edit) => this.engine.answers(edit)));
    answers.forEach((given, place) => given && answers[0] && this.results.showScores(place, given, answers[0]));
    byId("progress").value = this.engine.progress(edits);
    byId("story").textContent = story(this.lab, this.#view, answers, random);
  }

  async #showSum({ panel, values, labels, edits }) {
    const { lab, engine } = this;
    await engine.start();
    const { readings, variants } = await engine.call("look", this.pads.map((pad) => pad.image), edits);
    if (lab !== this.lab || labels.join() !== this.#view.labels.join()) return; // the table now has other rows
    const symbols = this.pads.map((pad, place) => (pad.blank ? null : (pad.symbol ?? readings[place].symbol)));
    const verdicts = variants.map(({ answer }, place) => judge(answer, symbols, place ? panel.goal?.(values) : null));
    this.pads.forEach((pad, place) => pad.showReading(readings[place]));
    variants.forEach((variant, place) => this.results.showPainting(place, variant, verdicts[place]));
    this.grid.showActivity(variants[0].activity);
    showAnswers(variants, verdicts, labels, values.edit);
    byId("blame").textContent = verdicts[0].right === false ? this.#explainMistake(readings) : "";
    if (panel.id === "unit") await showPortrait(lab, engine, values.unit);
  }

  #explainMistake(readings) {
    const cause = blame(this.pads.map((pad) => pad.symbol), readings.map(({ symbol }) => symbol));
    return this.painters.length > 1 ? `${cause} Another painter may do better.` : cause;
  }

  #press(unit) {
    if (this.#view.panel.id !== "units") {
      this.update({ panel: "unit", edit: "", unit: String(unit) });
      return byId("controls").scrollIntoView({ block: "nearest" }); // on a phone, the portrait is far above
    }
    const { silenced } = this.#view.values;
    const toggled = silenced.includes(unit) ? silenced.filter((other) => other !== unit) : [...silenced, unit];
    this.#control({ silenced: toggled.join(".") });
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

function fail(error) {
  byId("notice").textContent = `The lab has stopped: ${error.message}`;
  byId("notice").hidden = false;
  throw error;
}

async function start() {
  const page = new Page(await loadPainters());
  page.open();
  await page.engine.start();
  byId("notice").hidden = true;
  byId("share").hidden = document.querySelector("main").hidden = false;
}

start().catch(fail);
