// The selection as CSV, with the columns and the escaping of the command line's.

import { columns, itemsIn, noun, products } from "./contents.js";
import { saveAs } from "./dom.js";
import { sortedSelection } from "./selection.js";

const inQuotes = (text) => `"${text.replaceAll('"', '""')}"`;

/** An apostrophe goes before what a spreadsheet would run. */
function textCell(text) {
  const runs = /^'*(\s*[=+\-@]|[\t\r])/.test(text) && !/^-?[0-9]+(\.[0-9]+)?$/.test(text);
  const inert = runs ? `'${text}` : text;
  return /[",\r\n]/.test(inert) ? inQuotes(inert) : inert;
}

const listable = (label) => (/[|\r\n]|^"|^$/.test(label) ? inQuotes(label) : label);

function csvCell(column, row) {
  if (column.style === "items") {
    return textCell(
      itemsIn(column, row)
        .map((item) => listable(products.labels[item]))
        .join("|"),
    );
  }
  const value = column.values[row];
  if (column.style === "text") return textCell(value);
  return Number.isNaN(value) ? "" : String(value).replace("Infinity", "inf");
}

export function download() {
  const line = (cell) => `${columns.map(cell).join(",")}\n`;
  const lines = Array.from(sortedSelection(), (row) => line((column) => csvCell(column, row)));
  // Without the byte order mark, Excel garbles accented labels.
  const parts = ["\ufeff", line(({ name }) => textCell(name)), lines.join("")];
  const url = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  saveAs(url, `selected-${noun}.csv`);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
