const form = document.getElementById("filter");
const rows = [...document.querySelectorAll(".claims tbody tr")];

function filter() {
  const { text, verdict, shown } = form.elements;
  const words = text.value.toLowerCase().split(/\s+/);
  for (const row of rows) {
    const content = row.textContent.toLowerCase();
    const wanted = !verdict.value || row.dataset.verdict === verdict.value;
    row.hidden = !(wanted && words.every((word) => content.includes(word)));
  }
  shown.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
