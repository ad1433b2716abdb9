// The page's state, kept after the # of its address, where no server sees it.

const DELAY_MS = 150; // browsers refuse many changes of address in a short time
let timer;

export function readAddress() {
  clearTimeout(timer);
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** Returns the address that the page is about to have. A list is written with dots. */
export function writeAddress(state) {
  const texts = Object.entries(state).map(([name, value]) => [name, [value].flat().join(".")]);
  const address = new URL(`#${new URLSearchParams(texts)}`, location.href).href;
  clearTimeout(timer);
  timer = setTimeout(() => history.replaceState(null, "", address), DELAY_MS);
  return address;
}
