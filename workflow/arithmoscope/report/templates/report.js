// The page is a function of its address: #find=…&reading=…&study=…&open=…&at=…, or just #P13.
// `at` is where a link led, which is opened and takes the focus. Once the reader moves on, `near` says where to.
// Each entry of the history also keeps exactly how far the page was scrolled.

const FILTERS = ["find", "reading", "study"];
const TYPED = new Map(Object.entries({ "*": "×", x: "×", "/": "÷", "-": "−" }));
const form = document.getElementById("filter");
const claims = [...document.querySelectorAll(".claim")];
const entries = [...document.querySelectorAll("#claim-list [data-words]")];
const landmarks = [...document.querySelectorAll(":is(section, details, tr)[id]")];
const folds = [...document.querySelectorAll("details[id]")];
const openAtFirst = new Set(folds.filter((fold) => fold.open));

function parse(hash) {
  const text = hash.slice(1);
  return new URLSearchParams(text.includes("=") ? text : text && `at=${text}`);
}

/** What is on the screen now, as an address. `open` lists the folds that are not as they were at first. */
function address(place) {
  const toggled = folds.filter((fold) => fold.open !== openAtFirst.has(fold)).map((fold) => fold.id);
  const filters = FILTERS.map((name) => [name, form?.elements[name].value]);
  const state = [...filters, ["open", toggled.join(" ")], ...Object.entries(place)].filter(([, value]) => value);
  return `#${new URLSearchParams(state)}`;
}

/** The landmark that, scrolled to, would move the page least. */
function nearestLandmark() {
  const distance = (mark) => Math.abs(mark.getBoundingClientRect().top - parseFloat(getComputedStyle(mark).scrollMarginTop));
  const visible = landmarks.filter((mark) => mark.checkVisibility());
  return visible.reduce((nearest, mark) => (distance(mark) < distance(nearest) ? mark : nearest));
}

function remember() {
  history.replaceState({ y: scrollY }, "", address({ near: scrollY > 0 && nearestLandmark().id }));
}

// As `matches` in claims/search.py.
function matches(query, words) {
  const claimWords = words.split(" ");
  const typed = query.toLowerCase().split(/\s+/).map((word) => TYPED.get(word) ?? word);
  const asked = typed.join(" ").match(/[\p{L}\p{N}]+|[+−×÷]/gu) ?? [];
  const ids = asked.filter((word) => /^[mpe]\d+$/.test(word));
  if (ids.length && !ids.includes(claimWords[0])) return false;
  return asked.every((word) => ids.includes(word) || isFound(word, claimWords));
}

function isFound(word, claimWords) {
  if (/^\d+$/.test(word)) return word === claimWords[0].slice(1) || claimWords.includes(word);
  return claimWords.some((known) => known.startsWith(word));
}

function measureBar() {
  document.documentElement.style.setProperty("--bar", `${form.getBoundingClientRect().height}px`);
}

function filter() {
  if (!form) return;
  const { find, reading, study, shown, clear } = form.elements;
  const chosen = (entry, menu) => !menu.value || entry.dataset[menu.name].split("|").includes(menu.value);
  for (const entry of entries) {
    entry.hidden = !(chosen(entry, reading) && chosen(entry, study) && matches(find.value, entry.dataset.words));
  }
  clear.disabled = FILTERS.every((name) => !form.elements[name].value);
  for (const group of document.querySelectorAll(".group")) group.hidden = !group.querySelector("[data-words]:not([hidden])");
  shown.value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} claims`;
  measureBar();
}

function setFilters(state) {
  for (const name of form ? FILTERS : []) form.elements[name].value = state.get(name) ?? "";
  filter();
}

/** A claim that was not run is folded away, unless the reader is looking for something. */
function unfoldMatches() {
  for (const fold of document.querySelectorAll(".absent-claims")) fold.open = !form.elements.clear.disabled;
}

/** Bring the bar to the top with the list's start under it, unless that start is well in view already. */
function revealMatches() {
  const start = document.getElementById("claim-list").getBoundingClientRect().top;
  const bar = form.getBoundingClientRect().height;
  if (start < bar || start > innerHeight / 2) scrollBy(0, start - bar);
}

function focusOn(target) {
  const handle = target.matches("details") ? target.querySelector("summary") : target;
  if (handle === target) handle.tabIndex = -1;
  handle.focus({ preventScroll: true });
}

function show() {
  const state = parse(location.hash);
  const toggled = (state.get("open") ?? "").split(" ");
  for (const fold of folds) fold.open = openAtFirst.has(fold) !== toggled.includes(fold.id);
  const target = document.getElementById(state.get("at"));
  setFilters(state);
  if (target?.closest("[hidden]")) setFilters(new Map());
  if (form && !form.elements.clear.disabled) unfoldMatches();
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
  document.querySelector(".reached")?.classList.remove("reached");
  target?.classList.add("reached");
  if (target) focusOn(target);
  if (history.state) scrollTo(0, history.state.y);
  else (target ?? document.getElementById(state.get("near")))?.scrollIntoView();
  history.replaceState({ y: scrollY }, "");
}

function follow(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  const href = link.getAttribute("href");
  if (href.startsWith("files/methods/")) link.search = address({ at: link.closest(".claim, [id]").id }).slice(1);
  if (!href.startsWith("#")) return;
  event.preventDefault();
  history.pushState(null, "", href.includes("=") ? href : address({ at: href.slice(1) }));
  show();
}

function refilter() {
  filter();
  unfoldMatches();
  revealMatches();
  remember();
}

history.scrollRestoration = "manual";
addEventListener("popstate", show);
addEventListener("click", (event) => {
  follow(event);
  if (event.target.closest("summary")) setTimeout(remember); // a fold opens after its click
});
let resting;
addEventListener("scroll", () => {
  clearTimeout(resting);
  resting = setTimeout(() => {
    if (scrollY !== history.state?.y) remember(); // a link's own jump leaves its address alone
  }, 200);
});
if (form) {
  form.addEventListener("input", refilter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.clear.addEventListener("click", () => {
    form.reset();
    refilter();
  });
  form.hidden = false;
  new ResizeObserver(measureBar).observe(form);
}
show();
