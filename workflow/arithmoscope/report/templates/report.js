const form = document.getElementById("filter");
const rows = [...document.querySelectorAll("#scoreboard .claims tbody tr")];

function filter() {
  const { text, verdict, study, shown } = form.elements;
  const words = text.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const content = row.textContent.toLowerCase();
    const chosen = [verdict, study].every((menu) => !menu.value || row.dataset[menu.name] === menu.value);
    row.hidden = !(chosen && words.every((word) => content.includes(word)));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

// A link may lead to a row that the filter hides.
addEventListener("hashchange", () => {
  const row = rows.find((row) => `#${row.id}` === location.hash && row.hidden);
  if (!row) return;
  form.reset();
  filter();
  row.scrollIntoView();
});
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
