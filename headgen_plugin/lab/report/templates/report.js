const table = document.querySelector("table.articles");
const headers = [...table.tHead.rows[0].cells];
headers.forEach((header, column) => {
  header.querySelector("button").addEventListener("click", () => {
    // Articles start in their own order, and scores with the highest.
    const descending = header.ariaSort ? header.ariaSort === "ascending" : column > 0;
    const key = (row) => Number(row.cells[column].dataset.key) * (descending ? -1 : 1);
    const rows = [...table.tBodies[0].rows].sort((one, other) => key(one) - key(other));
    table.tBodies[0].replaceChildren(...rows);
    for (const other of headers) other.removeAttribute("aria-sort");
    header.ariaSort = descending ? "descending" : "ascending";
  });
});

const pair = document.querySelector("#pair");
const EXTREMES = 5;
const signed = (value) => (value < 0 ? "−" : "+") + Math.abs(value).toFixed(2);

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function showTests(one, other) {
  const head = pair.querySelector("thead tr").cells;
  [head[1].textContent, head[2].textContent] = [one, other];
  const rows = [];
  for (const [title, { systems, pairs }] of JSON.parse(pair.dataset.measures)) {
    if (one === other || !Object.hasOwn(systems, one) || !Object.hasOwn(systems, other)) continue;
    const { difference, low, high, p } = pairs[one][other];
    const better = p < Number(pair.dataset.level) ? (difference > 0 ? one : other) : null;
    const row = document.createElement("tr");
    row.append(
      element("th", title, "label"),
      ...[one, other].map((name) => element("td", systems[name].mean.toFixed(2), name === better ? "best" : "")),
      element("td", signed(difference)),
      element("td", `${signed(low)} to ${signed(high)}`),
      element("td", p < 0.001 ? "<0.001" : p.toFixed(3)),
      element("td", better ?? "Can't tell", better ? "label" : "label note"),
    );
    rows.push(row);
  }
  pair.querySelector("tbody").replaceChildren(...rows);
}

// The cells are copied from the table of articles, so that the page holds each article once.
function showExtremes(options) {
  const columns = options.map((option) => Number(option.dataset.column));
  const gap = (row) => row.cells[columns[0]].dataset.key - row.cells[columns[1]].dataset.key;
  const sorted = [...table.tBodies[0].rows].sort((first, second) => gap(second) - gap(first));
  const wins = sorted.filter((row) => gap(row) > 0).slice(0, EXTREMES);
  const losses = sorted.filter((row) => gap(row) < 0).slice(-EXTREMES);
  const extremes = pair.querySelector(".extremes");
  extremes.replaceChildren();
  extremes.insertRow().append(...["Article", ...options.map(({ value }) => value)].map((name) => element("th", name)));
  for (const row of [...wins, ...losses]) {
    extremes.insertRow().append(...[0, ...columns].map((column) => row.cells[column].cloneNode(true)));
  }
}

function showPair() {
  const options = [...pair.querySelectorAll("select")].map((select) => select.selectedOptions[0]);
  showTests(...options.map(({ value }) => value));
  showExtremes(options);
}

pair?.addEventListener("change", showPair);
// A browser restores the selects after Back or a reload, and sends no change event for that.
if (pair) addEventListener("pageshow", showPair);
