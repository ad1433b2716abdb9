// The page is a function of its address: #find=…&reading=…&study=…&open=…&at=…, or just #P13.
// Each entry of the history also keeps how far the page was scrolled.

const FILTERS = ["find", "reading", "study"];
const TYPED = new Map(Object.entries({ "*": "×", x: "×", "/": "÷", "-": "−" }));
const form = document.getElementById("filter");
const claims = [...document.querySelectorAll(".claim")];
const folds = [...document.querySelectorAll("details[id]")];
const openAtFirst = new Set(folds.filter((fold) => fold.open));

function parse(hash) {
  const text = hash.slice(1);
  return new URLSearchParams(text.includes("=") ? text : text && `at=${text}`);
}

/** What is on the screen now, as an address. `open` lists the folds that are not as they were at first. */
function address(at) {
  const toggled = folds.filter((fold) => fold.open !== openAtFirst.has(fold)).map((fold) => fold.id);
  const filters = FILTERS.map((name) => [name, form?.elements[name].value]);
  const state = [...filters, ["open", toggled.join(" ")], ["at", at]].filter(([, value]) => value);
  return `#${new URLSearchParams(state)}`;
}

function remember() {
  history.replaceState({ y: scrollY }, "", address());
}

// As `matches` in claims/glossary.py.
function matches(query, words) {
  const claimWords = words.split(" ");
  const typed = query.toLowerCase().split(/\s+/).map((word) => TYPED.get(word) ?? word);
  const asked = typed.join(" ").match(/[\p{L}\p{N}]+|[+−×÷]/gu) ?? [];
  const ids = asked.filter((word) => /^[mpe]\d+$/.test(word));
  const isFound = (word) => ids.includes(word) || claimWords.some((known) => known.startsWith(word));
  return (!ids.length || ids.includes(claimWords[0])) && asked.every(isFound);
}

function filter() {
  if (!form) return;
  const { find, reading, study, shown, clear } = form.elements;
  const chosen = (claim, menu) => !menu.value || claim.dataset[menu.name].split("|").includes(menu.value);
  for (const claim of claims) {
    claim.hidden = !(chosen(claim, reading) && chosen(claim, study) && matches(find.value, claim.dataset.words));
  }
  clear.disabled = FILTERS.every((name) => !form.elements[name].value);
  for (const group of document.querySelectorAll(".group")) group.hidden = !group.querySelector(".claim:not([hidden])");
  shown.value = `${claims.filter((claim) => !claim.hidden).length} of ${claims.length} claims`;
}

function setFilters(state) {
  for (const name of form ? FILTERS : []) form.elements[name].value = state.get(name) ?? "";
  filter();
}

/** A claim that was not run is folded away, unless the reader is looking for something. */
function unfoldMatches() {
  for (const fold of document.querySelectorAll(".absent-claims")) fold.open = !form.elements.clear.disabled;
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
  if (history.state) scrollTo(0, history.state.y);
  else if (target) target.scrollIntoView();
}

function follow(event) {
  const link = event.target.closest("a[href]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  remember();
  const href = link.getAttribute("href");
  if (href.startsWith("files/methods/")) link.search = address(link.closest(".claim, [id]").id).slice(1);
  if (!href.startsWith("#")) return;
  event.preventDefault();
  history.pushState(null, "", href.includes("=") ? href : address(href.slice(1)));
  show();
}

function refilter() {
  filter();
  unfoldMatches();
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
  resting = setTimeout(() => history.replaceState({ y: scrollY }, ""), 200);
});
if (form) {
  form.addEventListener("input", refilter);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.elements.clear.addEventListener("click", () => {
    form.reset();
    refilter();
  });
  form.hidden = false;
}
show();
