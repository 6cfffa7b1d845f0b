// The forms as options. Python checks the values, so its messages are those of the command line.

const READERS = {
  column: (value) => JSON.parse(value),
  choice: (value) => JSON.parse(value),
  number: Number,
  text: String,
  lines: (value) =>
    value
      .split("\n")
      .map((line) => line.trim())
      .filter(Boolean),
};

/** The fields that are set. Two of the same name make a list. */
export function optionsIn(form) {
  const options = {};
  for (const { name, value, dataset, disabled } of form.elements) {
    if (value === "" || disabled) continue;
    const read = READERS[dataset.kind](value);
    options[name] = name in options ? [options[name], read] : read;
  }
  return options;
}

/** Set these fields. A list is added to the lines that are there. */
export function addOptions(form, options) {
  for (const [name, value] of Object.entries(options)) {
    const field = form.elements[name];
    field.value = Array.isArray(value)
      ? [...READERS.lines(field.value), ...value].join("\n")
      : value;
  }
}

let timer;

/** Drop the call that is waiting for typing to pause. */
export const stopWaiting = () => clearTimeout(timer);

/** Call `changed` once a choice is made, or typing pauses. `stale` is called at once. */
export function watchForm(form, changed, stale) {
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    stale();
    stopWaiting();
    timer = setTimeout(changed, target.tagName === "SELECT" ? 0 : 500);
  });
}
