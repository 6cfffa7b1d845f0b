// The four steps: a file, its columns, the number of items, and the results.

import { Dial } from "../../explorer/scripts/dial.js";
import { byId, fill, html, saveAs } from "../../explorer/scripts/dom.js";
import { amount } from "../../explorer/scripts/format.js";
import { addOptions, optionsIn, stopWaiting, watchForm } from "./forms.js";
import { drawPreview, listItems } from "./preview.js";
import { ask, cancel, discard, makeSample, sendFile, showError } from "./server.js";

const [FILE, COLUMNS, ITEMS, RESULTS] = [0, 1, 2, 3];
const sections = [...document.querySelectorAll("main > section")];
const stepButtons = [...byId("steps").children];
const [reading, mining] = ["reading", "mining"].map(byId);

let upload;
/** The latest forecast, or null while the settings have changed since. */
let forecast;
/** The number of items, once the user has chosen one. */
let chosenItems;

/** Later steps rest on choices that have since changed. */
function allowUpTo(last) {
  stepButtons.forEach((button, step) => (button.disabled = step > last));
}

function goTo(shown) {
  sections.forEach((section, step) => (section.hidden = step !== shown));
  stepButtons.forEach((button, step) => (button.ariaCurrent = step === shown ? "step" : null));
  sections[shown].querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

async function begin(arriving) {
  const arrived = await arriving;
  if (!arrived) return;
  if (upload) discard(upload);
  [upload, chosenItems] = [arrived, null];
  reading.reset();
  mining.reset();
  for (const node of document.querySelectorAll(".file-name")) fill(node, upload.name);
  allowUpTo(FILE);
  goTo(FILE);
  if (await recognise()) goTo(COLUMNS);
}

function take(files) {
  const { limit, tooLarge } = byId("file").dataset;
  if (files.length > 1) showError("Choose one file. The command line can read several as one.");
  else if (files[0]?.size > +limit) showError(tooLarge);
  else if (files.length) begin(sendFile(files[0]));
}

async function recognise() {
  const options = { reading: optionsIn(reading), mining: {} };
  const seen = await ask(upload, "columns", "Looking at the file", options);
  if (!seen) return false;
  drawPreview(seen);
  allowUpTo(COLUMNS);
  return true;
}

function setForecast(counted) {
  forecast = counted;
  byId("choice").classList.toggle("stale", !counted);
  byId("choice").inert = !counted;
  if (!counted) fill(byId("mine"), "Count the rules");
}

function concernNotice({ text, remedy }) {
  const apply = () => {
    addOptions(reading, remedy);
    byId("more-options").open = true;
    allowUpTo(ITEMS);
    byId("mine").focus();
    count();
  };
  const button = html("button", { onclick: apply }, "Leave them out");
  return html(
    "p",
    { class: "notice" },
    html("span", {}, text),
    Object.keys(remedy).length > 0 && button,
  );
}

async function count() {
  stopWaiting();
  setForecast(null);
  const options = { reading: optionsIn(reading), mining: optionsIn(mining) };
  const counted = await ask(upload, "forecast", "Reading and counting", options);
  if (!counted) return false;
  setForecast(counted);
  if (!options.mining.min_count) mining.elements.min_count.placeholder = counted.settings.min_count;
  fill(byId("sizes"), counted.sizes);
  fill(byId("audit"), listItems(counted.notes));
  fill(byId("warnings"), counted.concerns.map(concernNotice));
  byId("limited").hidden = !counted.limited;
  showItems();
  return true;
}

function showItems() {
  const { curve, labels, suggested } = forecast;
  const f = Math.min(chosenItems ?? suggested, labels.length);
  dial.show(curve, f);
  fill(byId("last-item"), labels[f - 1]);
  fill(byId("mine"), `Find ${amount(curve.results[f - 1], "rules")}`);
  allowUpTo(ITEMS);
}

async function mine() {
  const options = {
    reading: optionsIn(reading),
    mining: { top_items: dial.f, ...forecast.settings },
  };
  const made = await ask(upload, "explorer", "Mining", options);
  if (!made) return;
  byId("result").src = made.address;
  fill(byId("commands"), made.commands.join("\n"));
  byId("save-explorer").onclick = () => saveAs(made.address, made.name);
  let workbook;
  byId("save-workbook").onclick = async () => {
    workbook ??= await ask(upload, "workbook", "Writing the workbook", options);
    if (workbook) saveAs(workbook.address, workbook.name);
  };
  allowUpTo(RESULTS);
  goTo(RESULTS);
}

const dial = new Dial("rules", (f) => {
  cancel();
  chosenItems = f;
  showItems();
});

/** The user has moved on, so what was asked for before is no longer wanted. */
function interrupt() {
  stopWaiting();
  cancel();
  showError("");
}

stepButtons.forEach((button, step) => {
  button.onclick = () => {
    interrupt();
    goTo(step);
  };
});
byId("choose").onclick = () => byId("file").click();
byId("file").onchange = ({ target }) => {
  take([...target.files]);
  target.value = ""; // Choosing the same file again is then a change too.
};
byId("sample").onclick = () => begin(makeSample());
byId("confirm").onclick = async () => {
  if (await count()) goTo(ITEMS);
};
byId("mine").onclick = () => (forecast ? mine() : count());
watchForm(reading, recognise, () => {
  interrupt();
  allowUpTo(COLUMNS);
  byId("confirm").disabled = false;
  byId("problem").hidden = true;
});
watchForm(mining, count, () => {
  interrupt();
  allowUpTo(ITEMS);
  setForecast(null);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") take([...event.dataTransfer.files]);
  });
}
addEventListener("pagehide", ({ persisted }) => upload && !persisted && discard(upload));

allowUpTo(FILE);
goTo(FILE);
