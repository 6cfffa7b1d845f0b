// What the user has chosen. Every view is drawn from this alone.

import { contents } from "./contents.js";

/** The choices that narrow the rows, as they are when none is made. */
export const UNFILTERED = {
  search: "",
  /** The name of the only column to search, if any. */
  side: "",
  /** The least value in each of some columns, by name. */
  least: {},
  mostItems: Infinity,
  /** From the scatter chart: the ranges `count` and `confidence`. */
  region: null,
  /** From the other charts and a product's page: products that a row must hold. */
  holding: [],
};

export const state = {
  ...UNFILTERED,
  f: contents.curve?.results.length ?? Infinity,
  sort: contents.order,
  page: 0,
  allColumns: false,
};

const listeners = [];

export const onChange = (listener) => listeners.push(listener);

/** Any change but turning the page goes back to the first page. */
export function change(choices) {
  Object.assign(state, { page: 0 }, choices);
  for (const listener of listeners) listener();
}
