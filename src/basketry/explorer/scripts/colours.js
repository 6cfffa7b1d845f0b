// The colour of a rule's strength: viridis, whose lightness falls all the way, on a log scale.

import { strengths } from "./contents.js";
import { byId, fill } from "./dom.js";
import { fixed } from "./format.js";

export const SHADES = [
  "#e5d532",
  "#b5de2b",
  "#86d549",
  "#5ec962",
  "#35b779",
  "#1fa187",
  "#21918c",
  "#2a788e",
  "#31688e",
  "#3b528b",
  "#463480",
  "#440154",
];

let ends;
let clipped;

/** The scale leaves out the extreme 1% at each end, and stays put as the selection changes. */
function scaleEnds() {
  if (!ends) {
    const values = strengths.values.filter((value) => value > 0 && value < Infinity).sort();
    const spare = Math.floor(values.length / 100);
    ends = [values[spare] ?? 1, values.at(-1 - spare) ?? 1];
    clipped = spare > 0;
  }
  return ends;
}

/** A row's place in `SHADES`. */
export function shadeOf(row) {
  const [low, high] = scaleEnds();
  const share = Math.log(strengths.values[row] / low) / Math.log(high / low) || 0;
  return Math.max(0, Math.min(SHADES.length - 1, Math.floor(share * SHADES.length)));
}

export function drawColourKey() {
  const [low, ramp, high] = byId("colour-key").querySelectorAll("span");
  scaleEnds().forEach((end, at) => {
    fill([low, high][at], clipped && "≤≥"[at], fixed(end, end < 10 ? 1 : 0));
  });
  ramp.style.background = `linear-gradient(to right, ${SHADES})`;
}
