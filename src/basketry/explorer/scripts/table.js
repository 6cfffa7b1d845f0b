// The sortable table. Its heading is written by Python, and only one page of rows is ever built.

import { columnNamed, columns } from "./contents.js";
import { nothingSelected } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { styled } from "./format.js";
import { paged, productLinks } from "./pieces.js";
import { sortedSelection } from "./selection.js";
import { change, state } from "./state.js";

const TABLE_ROWS = 25;
const headings = [...byId("rows").querySelectorAll("th")];

for (const heading of headings) {
  const { name, descending } = columnNamed(heading.dataset.name);
  heading.querySelector("button").addEventListener("click", () => {
    const again = state.sort?.by === name;
    change({ sort: { by: name, descending: again ? !state.sort.descending : descending } });
  });
}
byId("all-columns")?.addEventListener("input", ({ target }) =>
  change({ allColumns: target.checked, page: state.page }),
);

function tableCell(column, row) {
  const attributes = { class: column.style, "data-title": column.title };
  if (column.style === "items") return html("td", attributes, productLinks(column, row));
  const value = column.values[row];
  return html("td", attributes, column.style === "text" ? value : styled(value, column));
}

export function drawTable() {
  const shown = columns.filter((column) => column.main || state.allColumns);
  for (const heading of headings) {
    const { name } = heading.dataset;
    heading.hidden = !shown.includes(columnNamed(name));
    const direction = state.sort?.descending ? "descending" : "ascending";
    heading.ariaSort = state.sort?.by === name ? direction : null;
  }
  const rows = paged(byId("rows-pager"), sortedSelection(), TABLE_ROWS);
  const line = (row) =>
    html(
      "tr",
      {},
      shown.map((column) => tableCell(column, row)),
    );
  fill(byId("rows").tBodies[0], rows.map(line));
  fill(byId("no-rows"), !rows.length && nothingSelected());
}
