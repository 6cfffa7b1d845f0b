// The slider for the number of items, with the count and the curve that follow it.

import { byId, fill, onWidth, svg } from "./dom.js";
import { amount, brief, fixed, nounFor } from "./format.js";

/** Half the width of the slider's thumb: with this margin the curve lines up with the track. */
const THUMB = 11;

export class Dial {
  /** `onMove` hears of each number of items that the user chooses. */
  constructor(noun, onMove) {
    this.noun = noun;
    const [slider, typed, plot] = ["top-items", "top-items-typed", "curve"].map(byId);
    const move = (f) => onMove(Math.min(this.last, Math.max(1, Math.round(f))));
    slider.addEventListener("input", () => move(slider.valueAsNumber));
    typed.addEventListener("input", () => typed.valueAsNumber >= 1 && move(typed.valueAsNumber));
    typed.addEventListener("blur", () => (typed.value = this.f));
    const drag = (event) => {
      if (!event.buttons) return;
      const { left, width } = plot.getBoundingClientRect();
      move(1 + ((event.clientX - left - THUMB) / (width - 2 * THUMB)) * (this.last - 1));
    };
    plot.addEventListener("pointerdown", (event) => {
      plot.setPointerCapture(event.pointerId);
      if (event.pointerType === "mouse") drag(event);
    });
    plot.addEventListener("pointermove", drag);
    onWidth(plot, () => this.curve && this.draw());
  }

  get last() {
    return this.curve.results.length;
  }

  /** `curve` has `results`, `thresholds` and maybe `bounds`, each with a value for every f from 1. */
  show(curve, f, selected = null) {
    Object.assign(this, { curve, f, selected });
    const count = curve.results[f - 1];
    for (const input of ["top-items", "top-items-typed"].map(byId)) {
      input.max = this.last;
      if (input.valueAsNumber !== f) input.value = f;
    }
    byId("top-items").ariaValueText = `${amount(f, "items")}, ${amount(count, this.noun)}`;
    fill(byId("count"), fixed(count));
    fill(byId("count-noun"), nounFor(count, this.noun));
    fill(byId("item-threshold"), amount(curve.thresholds[f - 1], "baskets"));
    byId("key-bound").hidden = !curve.bounds;
    byId("key-selected").hidden = !selected;
    this.draw();
  }

  draw() {
    const plot = byId("curve");
    const { clientWidth: width, clientHeight: height } = plot;
    if (!width) return;
    const { results, bounds } = this.curve;
    const most = Math.max(10, results.at(-1));
    // A bound can be astronomical, and must not flatten the count.
    const top = 1.5 * Math.min(1000 * most, Math.max(most, bounds?.at(-1) || 0));
    const floor = height - 18;
    const x = (f) => THUMB + ((f - 1) / Math.max(1, this.last - 1)) * (width - 2 * THUMB);
    const y = (count) => floor - (Math.log1p(count) / Math.log1p(top)) * (floor - 6);
    const stride = Math.ceil(this.last / width);
    const line = (values, end = this.last) => {
      const fs = [];
      for (let f = 1; f < end; f += stride) fs.push(f);
      const drawn = [...fs, end].filter((f) => Number.isFinite(values[f - 1]));
      return drawn.map((f) => `${x(f)},${y(values[f - 1])}`).join(" ");
    };
    const marks = [];
    const step = 10 ** Math.ceil((18 * Math.log10(top)) / floor);
    for (let mark = step; y(mark) > y(most) + 6; mark *= step) marks.push(mark);
    const label = (mark) =>
      svg("text", { x: width - THUMB - 8, y: y(mark) + 4, "text-anchor": "end" }, brief(mark));
    const [atX, atY] = [x(this.f), y(results[this.f - 1])];
    const area = `${x(1)},${floor} ${line(results, this.f)} ${atX},${floor}`;
    const drawing = svg(
      "svg",
      { width, height },
      svg("polygon", { class: "watched", points: area }),
      [0, ...marks].map((mark) =>
        svg("line", { class: "grid", x1: 0, x2: width, y1: y(mark), y2: y(mark) }),
      ),
      svg("polyline", { class: "exact", points: line(results) }),
      bounds && svg("polyline", { class: "bound", points: line(bounds) }),
      this.selected && svg("polyline", { class: "selected", points: line(this.selected) }),
      svg("line", { class: "here", x1: atX, x2: atX, y1: atY, y2: floor }),
      marks.map(label),
      svg("circle", { class: "here", cx: atX, cy: atY, r: 5 }),
      svg("text", { x: 0, y: height - 3 }, "1 item"),
      svg("text", { x: width, y: height - 3, "text-anchor": "end" }, amount(this.last, "items")),
    );
    fill(plot, drawing);
  }
}
