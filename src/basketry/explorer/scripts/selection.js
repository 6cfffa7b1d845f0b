// The rows that the slider, the search and the filters leave, and their order.

import {
  columnNamed,
  columns,
  confidences,
  contents,
  counts,
  itemColumns,
  namesIn,
  products,
} from "./contents.js";
import { state } from "./state.js";

const everyRow = Uint32Array.from({ length: contents.held }, (_, row) => row);

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const foldedLabels = products.labels.map(folded);

/** For each comma-separated part of the search, a test of whether a text has all its words. */
function searchTerms() {
  const parts = folded(state.search)
    .split(",")
    .map((part) => part.match(/\S+/g));
  return parts.filter(Boolean).map((words) => (text) => words.every((word) => text.includes(word)));
}

export function foundProducts() {
  const terms = searchTerms();
  const found = (item) => !terms.length || terms.some((term) => term(foldedLabels[item]));
  return [...foldedLabels.keys()].filter(found);
}

/** A test of whether a row has, in one of these columns, a product that is marked in `wanted`. */
function having(wanted, sides = itemColumns) {
  return (row) => {
    for (const { offsets, values } of sides) {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) if (wanted[values[at]]) return true;
    }
    return false;
  };
}

export const holds = (item, sides) =>
  having(
    foldedLabels.map((_, each) => each === item),
    sides,
  );

function searchTests() {
  const sides = state.side ? [columnNamed(state.side)] : itemColumns;
  const texts = columns.filter((column) => column.style === "text");
  return searchTerms().map((term) =>
    sides.length
      ? having(foldedLabels.map(term), sides)
      : (row) => texts.some(({ values }) => term(folded(values[row]))),
  );
}

const within =
  ({ values }, [low, high]) =>
  (row) =>
    values[row] >= low && values[row] <= high;

/** The tests that a row must pass, under the name of the choice that they come from. */
function tests() {
  const { f, least, mostItems, region, holding } = state;
  return {
    slider: contents.curve ? [(row) => contents.entries[row] <= f] : [],
    search: searchTests(),
    least: Object.entries(least).map(([name, low]) => within(columnNamed(name), [low, Infinity])),
    size: mostItems < Infinity ? [(row) => contents.sizes[row] <= mostItems] : [],
    region: region ? [within(counts, region.count), within(confidences, region.confidence)] : [],
    holding: holding.map((item) => holds(item)),
  };
}

const testsBut = (ignored) =>
  Object.entries(tests()).flatMap(([choice, own]) => (ignored.includes(choice) ? [] : own));

export const isFiltered = () => testsBut(["slider"]).length > 0;

/** Several times faster than a typed array's own `filter`. */
export function passing(rows, test) {
  const kept = new Uint32Array(rows.length);
  let count = 0;
  for (let at = 0; at < rows.length; at++) if (test(rows[at])) kept[count++] = rows[at];
  return kept.subarray(0, count);
}

/** The rows that pass, best first. A view may ignore some choices, such as the one it makes. */
export function selection(ignored = [], rows = everyRow) {
  return testsBut(ignored).reduce(passing, rows);
}

/** How many rows would be selected at each position of the slider. */
export function selectedAtEachF() {
  const totals = new Float64Array(contents.curve.results.length);
  for (const row of selection(["slider"])) totals[contents.entries[row] - 1]++;
  for (let f = 1; f < totals.length; f++) totals[f] += totals[f - 1];
  return totals;
}

/** A number for each row by which it sorts. Texts are ranked, and each is collated only once. */
function sortKeys(column) {
  if (column.style !== "items" && column.style !== "text") return column.values;
  const text = (row) => (column.offsets ? namesIn(column, row).join(", ") : column.values[row]);
  const texts = Array.from(everyRow, text);
  const distinct = [...new Set(texts)].sort(new Intl.Collator("en", { numeric: true }).compare);
  const places = new Map(distinct.map((each, place) => [each, place]));
  return texts.map((each) => places.get(each));
}

let sorted = { sort: contents.order, rows: everyRow };

/** The selection in the table's order. Undefined values go last, and ties stay best first. */
export function sortedSelection() {
  if (sorted.sort !== state.sort) {
    const sign = state.sort.descending ? -1 : 1;
    const keys = sortKeys(columnNamed(state.sort.by));
    const missing = (row) => Number.isNaN(keys[row]);
    const compare = (a, b) => sign * (keys[a] - keys[b]) || missing(a) - missing(b) || a - b;
    sorted = { sort: state.sort, rows: everyRow.slice().sort(compare) };
  }
  return selection([], sorted.rows);
}
