// What Python put in the page: JSON, whose long arrays of numbers are packed beside it.

import { byId } from "./dom.js";

async function unpacked(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Float64Array(await new Response(stream).arrayBuffer());
}

const packed = await unpacked(byId("numbers").textContent);

export const contents = JSON.parse(byId("contents").textContent, (_, value) =>
  value?.packed ? packed.subarray(...value.packed) : value,
);

export const { noun, products, columns } = contents;

export const columnNamed = (name) => columns.find((column) => column.name === name);

export const itemColumns = columns.filter((column) => column.style === "items");

export const [antecedents, consequents] = ["antecedent", "consequent"].map(columnNamed);

/** The columns that the charts of rules draw. */
export const [counts, confidences, strengths] = ["count", "confidence", contents.strength].map(
  columnNamed,
);

/** The products that a row has in a column, as their places in `products`. */
export const itemsIn = ({ offsets, values }, row) =>
  Array.from(values.subarray(offsets[row], offsets[row + 1]));

export const namesIn = (column, row) => itemsIn(column, row).map((item) => products.labels[item]);

export const itemsOf = (row) => [...new Set(itemColumns.flatMap((each) => itemsIn(each, row)))];
