// Small parts that several views share.

import { itemsIn, products } from "./contents.js";
import { html } from "./dom.js";
import { fixed } from "./format.js";
import { change, state } from "./state.js";

export function productLink(item) {
  return html("a", { class: "product", href: `#product/${item}` }, products.labels[item]);
}

export function productLinks(column, row) {
  const plus = () => html("span", { class: "plus" }, " + ");
  return itemsIn(column, row).map((item, at) => [at > 0 && plus(), productLink(item)]);
}

export function bar(share, kind = "") {
  const filling = html("span", { class: kind, style: { width: `${100 * share}%` } });
  return html("span", { class: "bar" }, filling);
}

/** The current page of a list. The buttons in `pager` stay in place, and so keep the focus. */
export function paged(pager, list, size) {
  const start = state.page * size;
  const end = Math.min(list.length, start + size);
  const [text, back, next] = pager.children;
  pager.hidden = list.length <= size;
  text.textContent = `${fixed(start + 1)}–${fixed(end)} of ${fixed(list.length)}`;
  for (const [button, step, possible] of [
    [back, -1, start > 0],
    [next, 1, end < list.length],
  ]) {
    button.ariaDisabled = !possible;
    button.onclick = () => {
      if (!possible) return;
      change({ page: state.page + step });
      const view = pager.parentElement;
      if (view.getBoundingClientRect().top < 0) view.scrollIntoView();
    };
  }
  return Array.from(list.slice(start, end));
}
