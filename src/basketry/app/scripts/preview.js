// The first rows of the file, with the role of each column.

import { byId, fill, html } from "../../explorer/scripts/dom.js";
import { fixed } from "../../explorer/scripts/format.js";

export const listItems = (lines) => lines.map((line) => html("li", {}, line));

/** Offer the file's columns in each field, and say what is recognised where none is chosen. */
function offerColumns(selects, { columns, recognised }) {
  const roles = new Map();
  const named = new Map();
  for (const select of selects) {
    const chosen = select.value;
    const option = (name) => html("option", { value: JSON.stringify(name) }, name || "(no name)");
    // A setting that makes the file unreadable must not cost the choices made so far.
    if (columns.length) select.querySelector("optgroup")?.replaceChildren(...columns.map(option));
    select.value = chosen;
    if (select.selectedIndex < 0) select.value = "";
    // A second field of the same name adds to a choice in the first.
    if (named.has(select.name)) {
      select.disabled = !named.get(select.name).value;
      select.options[0].text = "None";
      continue;
    }
    named.set(select.name, select);
    const found = [recognised[select.name] ?? []].flat();
    const title = (value) =>
      [...select.options].find((each) => each.value === JSON.stringify(value))?.text;
    const automatic =
      found.length && !chosen ? `${found.map(title).join(" + ")} (recognised)` : "Automatic";
    select.options[0].text = automatic;
    if (select.dataset.kind !== "column") continue;
    for (const name of found) roles.set(name, select.previousElementSibling.firstChild.data);
  }
  return roles;
}

export function drawPreview(seen) {
  const { columns, rows, notes, problem } = seen;
  const roles = offerColumns(byId("reading").querySelectorAll("select"), seen);
  const shown = columns.slice(0, rows[0]?.length ?? 0);
  const marked = (at) => ({ class: roles.has(shown[at]) && "used" });
  const heading = (name, at) => html("th", marked(at), html("small", {}, roles.get(name)), name);
  const line = (row) =>
    html(
      "tr",
      {},
      row.map((cell, at) => html("td", marked(at), cell)),
    );
  fill(byId("preview"), html("tr", {}, shown.map(heading)), rows.map(line));
  const cut = shown.length > 0 && shown.length < columns.length;
  fill(
    byId("more-columns"),
    cut && `${shown.length} of its ${fixed(columns.length)} columns are shown.`,
  );
  fill(byId("preview-notes"), listItems(notes));
  fill(byId("problem"), problem);
  byId("preview-card").hidden = !rows.length;
  byId("problem").hidden = !problem;
  byId("confirm").disabled = Boolean(problem);
}
