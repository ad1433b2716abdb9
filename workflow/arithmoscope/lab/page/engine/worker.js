// Runs the page's requests one after another, off the page's thread.

import * as network from "./network.js";

let queue = Promise.resolve();

onmessage = ({ data: { name, parameters } }) => {
  queue = queue
    .then(() => network[name](...parameters))
    .then(
      (value) => postMessage({ value }),
      (error) => postMessage({ error: String(error?.message ?? error) }),
    );
};
