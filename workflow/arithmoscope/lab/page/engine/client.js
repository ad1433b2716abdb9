// The page's side of the worker that runs one painter, and its memory of held-out answers.

const AT_ONCE = 25; // few enough that a stroke of the pen never waits long for its turn
const REMEMBERED = 200;

export class Engine {
  #worker;
  #waiting = []; // the worker answers in the order in which it is asked
  #answers = new Map();
  #folder;
  #count;
  #started;

  /** `folder` has the painter's files, and `count` is the number of its held-out sums. */
  constructor(folder, count) {
    [this.#folder, this.#count] = [folder, count];
  }

  /** Load the painter, unless that is done or under way. */
  start() {
    return (this.#started ??= this.#load());
  }

  #load() {
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    this.#worker.onmessage = ({ data }) => {
      const { resolve, reject } = this.#waiting.shift();
      if ("error" in data) reject(new Error(data.error));
      else resolve(data.value);
    };
    const lost = "the code that runs the network did not arrive. Check your connection, and reload the page.";
    this.#worker.onerror = () => this.#waiting.shift()?.reject(new Error(lost));
    return this.call("load", this.#folder);
  }

  /** Run one of the functions of network.js. */
  call(name, ...parameters) {
    this.#worker.postMessage({ name, parameters });
    return new Promise((resolve, reject) => this.#waiting.push({ resolve, reject }));
  }

  /** The answer to each held-out sum under an edit, or null while some are missing. */
  answers(edit) {
    const found = this.#found(edit);
    return found.length === this.#count ? found : null;
  }

  progress(edits) {
    return edits.reduce((sum, edit) => sum + this.#found(edit).length, 0) / (edits.length * this.#count);
  }

  async scoreSome(edits) {
    const edit = edits.find((candidate) => !this.answers(candidate));
    const found = this.#found(edit);
    found.push(...(await this.call("score", edit, found.length, found.length + AT_ONCE)));
  }

  #found(edit) {
    const key = JSON.stringify(edit);
    const found = this.#answers.get(key) ?? [];
    this.#answers.delete(key); // a Map keeps the order of insertion, so the first is the longest unused
    this.#answers.set(key, found);
    if (this.#answers.size > REMEMBERED) this.#answers.delete(this.#answers.keys().next().value);
    return found;
  }
}
