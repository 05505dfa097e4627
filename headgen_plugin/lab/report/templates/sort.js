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
