const collator = new Intl.Collator("en", { numeric: true });

for (const section of document.querySelectorAll("section")) {
  const headings = [...section.querySelectorAll("th")];
  const [body, overflow] = section.querySelectorAll("tbody");
  const filter = section.querySelector("input");
  const more = section.querySelector(".more");
  const step = Number(section.dataset.rowsAtOnce);
  const rows = [...section.querySelectorAll("tbody tr")];
  const cellsOf = new Map();
  let limit = step;

  const cells = (row) => {
    if (!cellsOf.has(row)) cellsOf.set(row, Array.from(row.cells, (cell) => cell.textContent));
    return cellsOf.get(row);
  };

  const show = () => {
    const words = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = rows.filter((row) => words.every((word) => cells(row).join(" ").toLowerCase().includes(word)));
    const shown = matches.slice(0, limit);
    body.replaceChildren(...shown);
    more.hidden = shown.length === matches.length;
    section.querySelector("output").value =
      shown.length < rows.length ? `${shown.length} of ${rows.length.toLocaleString("en")} rows` : "";
  };

  const sortBy = (heading, column) => {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const value = (text) => Number(text.replace(/[,%]/g, ""));
    const compare = "numeric" in heading.dataset ? (a, b) => value(a) - value(b) : collator.compare;
    rows.sort((first, second) => {
      const [a, b] = [cells(first)[column], cells(second)[column]];
      return a && b ? sign * compare(a, b) : !a - !b; // empty cells go last, in either direction
    });
    show();
  };

  headings.forEach((heading, column) => heading.addEventListener("click", () => sortBy(heading, column)));
  filter.addEventListener("input", show);
  more.addEventListener("click", () => {
    limit *= 2;
    show();
  });
  overflow?.remove();
  show();
}
