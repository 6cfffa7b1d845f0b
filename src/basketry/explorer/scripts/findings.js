// Findings as cards: a sentence, and the baskets seen beside those expected.

import { contents, itemsOf, noun } from "./contents.js";
import { nothingSelected } from "./controls.js";
import { byId, fill, html } from "./dom.js";
import { amount, fixed } from "./format.js";
import { bar, paged, productLink } from "./pieces.js";
import { selection } from "./selection.js";

const CARDS = 12;

/** The findings about these rows, best first. */
export function findingsAbout(rows) {
  const marked = new Uint8Array(contents.held);
  for (const row of rows) marked[row] = 1;
  return contents.findings.filter(({ row }) => marked[row]);
}

function comparison({ count, expected }) {
  const most = Math.max(count, expected);
  const line = (name, value, kind) => [
    html("dt", {}, name),
    html(
      "dd",
      {},
      bar(value / most, kind),
      html("b", {}, fixed(value, value < 10 && kind ? 1 : 0)),
    ),
  ];
  return html("dl", {}, line("Baskets", count), line("Expected", expected, "pale"));
}

export function findingCard(finding) {
  const { row, sentence, expected, remarks } = finding;
  const names = itemsOf(row).map((item, at) => [at > 0 && " + ", productLink(item)]);
  return html(
    "li",
    { class: "card finding" },
    names.length > 0 && html("h3", {}, names),
    html("p", {}, sentence),
    expected !== undefined && comparison(finding),
    remarks.length > 0 &&
      html(
        "ul",
        { class: "remarks" },
        remarks.map((text) => html("li", {}, text)),
      ),
  );
}

export function drawFindings() {
  const rows = selection();
  const found = findingsAbout(rows);
  fill(
    byId("finding-count"),
    noun === "rules" && found.length > 0 && `${amount(found.length, "findings")}.`,
  );
  fill(byId("cards"), paged(byId("cards-pager"), found, CARDS).map(findingCard));
  const onlyRules = html(
    "p",
    { class: "empty" },
    "No finding is in this selection. ",
    html("a", { href: "#table" }, `See its ${amount(rows.length, noun)}`),
  );
  fill(byId("no-cards"), !found.length && (rows.length ? onlyRules : nothingSelected()));
}
