// Numbers for people. They are spelt as in the sentences that come from Python.

const formats = new Map();

export function fixed(value, places = 0) {
  if (!formats.has(places)) {
    const digits = { minimumFractionDigits: places, maximumFractionDigits: places };
    formats.set(places, new Intl.NumberFormat("en-US", digits));
  }
  return formats.get(places).format(value);
}

export const brief = new Intl.NumberFormat("en-US", { notation: "compact" }).format;

export const percent = new Intl.NumberFormat("en-US", {
  style: "percent",
  maximumSignificantDigits: 2,
}).format;

export const nounFor = (count, plural) => (count === 1 ? plural.replace(/s$/, "") : plural);

export const amount = (count, plural) => `${fixed(count)} ${nounFor(count, plural)}`;

/** A value in the style that Python chose for its column. */
export function styled(value, { style, places }) {
  if (Number.isNaN(value)) return "–";
  if (style === "percent") return `${fixed(100 * value, places)}%`;
  if (style === "scientific") return value === 0 ? "0" : value.toExponential(1);
  return fixed(value, places);
}
