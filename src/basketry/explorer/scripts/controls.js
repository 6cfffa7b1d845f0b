// The side panel, and the bar that says what is selected.

import { columnNamed, confidences, contents, noun, products } from "./contents.js";
import { Dial } from "./dial.js";
import { byId, fill, html } from "./dom.js";
import { amount, fixed, percent } from "./format.js";
import { isFiltered, selectedAtEachF, selection } from "./selection.js";
import { change, state, UNFILTERED } from "./state.js";

const dial = contents.curve && new Dial(noun, (f) => change({ f }));
const filters = byId("filters");

function readFilters() {
  const least = {};
  for (const input of filters.querySelectorAll("[data-least]")) {
    // Moving the decimal point, unlike dividing, keeps a value exactly on a limit passing.
    const [digits, exponent = 0] = input.value.toLowerCase().split("e");
    const shift = columnNamed(input.dataset.least).style === "percent" ? 2 : 0;
    if (digits) least[input.dataset.least] = Number(`${digits}e${exponent - shift}`);
  }
  const { search, side, size } = filters.elements;
  change({ least, search: search.value, side: side?.value, mostItems: +size?.value || Infinity });
}

filters.addEventListener("input", readFilters);
filters.addEventListener("submit", (event) => event.preventDefault());
byId("more-filters")?.toggleAttribute("open", matchMedia("(min-width: 861px)").matches);

function clearFilters() {
  filters.reset();
  change(UNFILTERED);
  byId("selected").focus();
}

function chip(text, undo) {
  const label = `Remove the filter: ${text}`;
  const remove = () => {
    change(undo);
    byId("selected").focus();
  };
  return html(
    "button",
    { class: "chip", "aria-label": label, onclick: remove },
    html("bdi", {}, text),
  );
}

function chips() {
  const { region, holding } = state;
  const others = (item) => ({ holding: holding.filter((each) => each !== item) });
  const range = (ends, format) => ends.map((end) => format(end)).join("–");
  return [
    holding.map((item) => chip(products.labels[item], others(item))),
    region &&
      chip(
        `${range(region.count, fixed)} baskets, ${range(region.confidence, percent)} ${confidences.name}`,
        {
          region: null,
        },
      ),
    isFiltered() && html("button", { class: "plain", onclick: clearFilters }, "Clear filters"),
  ];
}

export function drawControls() {
  const filtered = isFiltered();
  const size = selection().length;
  const whole = contents.curve ? contents.curve.results[state.f - 1] : contents.total;
  dial?.show(contents.curve, state.f, filtered ? selectedAtEachF() : null);
  fill(byId("selected"), size < whole && `${fixed(size)} of `, amount(whole, noun), " selected");
  fill(byId("chips"), chips());
  byId("download").disabled = !size;
}

/** What a view shows when nothing is selected, with the way back. */
export function nothingSelected() {
  if (!contents.held) return html("p", { class: "empty" }, contents.hint);
  const reset = () => {
    change({ f: contents.curve?.results.length ?? Infinity });
    clearFilters();
  };
  return html(
    "div",
    { class: "empty" },
    html("p", {}, `No ${noun} match. Watch more items, or loosen the search and the filters.`),
    html("button", { onclick: reset }, `Show all ${noun}`),
  );
}
