// The products from the most frequent down, with the cut at f, and a page for each.

import {
  antecedents,
  confidences,
  consequents,
  contents,
  counts,
  itemColumns,
  noun,
  products,
  strengths,
} from "./contents.js";
import { nothingSelected } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { findingCard, findingsAbout } from "./findings.js";
import { amount, fixed, percent, styled } from "./format.js";
import { bar, paged, productLink, productLinks } from "./pieces.js";
import { foundProducts, holds, passing, selection } from "./selection.js";
import { change, state } from "./state.js";

const PRODUCT_ROWS = 50;
const PARTNERS = 8;

/** A product's page is about all its partners, whatever was searched for to find it. */
const unsearched = () => selection(["search", "holding"]);

function rowsPerProduct() {
  const totals = new Uint32Array(products.labels.length);
  const latest = new Int32Array(totals.length).fill(-1);
  for (const row of unsearched()) {
    for (const { offsets, values } of itemColumns) {
      for (let at = offsets[row]; at < offsets[row + 1]; at++) {
        if (latest[values[at]] !== row) totals[values[at]]++;
        latest[values[at]] = row;
      }
    }
  }
  return totals;
}

export function drawProducts() {
  const { baskets, ranks, entries } = products;
  const totals = rowsPerProduct();
  const line = (item) => {
    const watched = !(entries?.[item] > state.f);
    return html(
      "li",
      { class: ranks?.[item] === state.f && "cut" },
      html("span", { class: "rank" }, ranks && fixed(ranks[item])),
      productLink(item),
      html("span", {}, baskets && bar(baskets[item] / baskets[0], watched ? "" : "pale")),
      html("span", { class: "figure" }, baskets && amount(baskets[item], "baskets")),
      html("span", { class: "figure muted" }, watched ? amount(totals[item], noun) : "not watched"),
    );
  };
  const found = paged(byId("products-pager"), foundProducts(), PRODUCT_ROWS);
  const none = html("li", { class: "empty" }, "No product in this file has that name.");
  fill(byId("ranking"), found.length ? found.map(line) : none);
}

/** The best rows that have the product alone on one side, each named by its other side. */
function drawPartners(list, item, rows, own, other) {
  const alone = (row) => own.offsets[row + 1] - own.offsets[row] === 1;
  const best = rows
    .filter(holds(item, [own]))
    .filter(alone)
    .slice(0, PARTNERS);
  const line = (row) =>
    html(
      "li",
      {},
      html("span", {}, productLinks(other, row)),
      html("b", {}, styled(confidences.values[row], confidences)),
      bar(confidences.values[row]),
      html(
        "small",
        {},
        `${amount(counts.values[row], "baskets")}, `,
        `${strengths.name} ${styled(strengths.values[row], strengths)}`,
      ),
    );
  fill(list, Array.from(best, line));
  list.parentElement.hidden = !best.length;
}

export function drawProduct(item) {
  const { labels, baskets, ranks } = products;
  const rows = passing(unsearched(), holds(item));
  const tile = (figure, text) => html("li", {}, html("b", {}, figure), text);
  for (const node of document.querySelectorAll(".product-name")) fill(node, labels[item]);
  fill(
    byId("product-figures"),
    baskets && [
      tile(fixed(baskets[item]), "baskets hold it"),
      tile(percent(baskets[item] / contents.baskets), "of all baskets"),
      tile(`No. ${fixed(ranks[item])}`, "by frequency"),
    ],
    tile(fixed(rows.length), `${noun} with it`),
  );
  byId("product-rows").hidden = !rows.length;
  byId("product-rows").onclick = () => {
    byId("filters").elements.search.value = "";
    change({ search: "", holding: [item] });
  };
  fill(byId("product-cards"), findingsAbout(rows).slice(0, 4).map(findingCard));
  fill(byId("no-product-rows"), !rows.length && nothingSelected());
  if (!strengths) return;
  byId("partners").hidden = !rows.length;
  drawPartners(byId("leads-to"), item, rows, antecedents, consequents);
  drawPartners(byId("comes-from"), item, rows, consequents, antecedents);
}
