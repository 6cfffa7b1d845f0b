// Calls to the app's server: one at a time, with progress and a way to cancel.

import { byId, fill } from "../../explorer/scripts/dom.js";

/** Work that ends sooner shows no progress. */
const QUIET_MILLISECONDS = 300;
const GONE = "The app has stopped. Start it again with: basketry app";

let current = null;

export function showError(text) {
  fill(byId("error"), text);
  byId("error").hidden = !text;
}

function showProgress(stage, done) {
  if (stage && stage !== byId("stage").textContent) fill(byId("stage"), stage);
  if (done === null) byId("progress").removeAttribute("value");
  else byId("progress").value = done;
}

export const cancel = () => current?.abort();
byId("cancel").addEventListener("click", cancel);
addEventListener("keydown", (event) => event.key === "Escape" && cancel());

/** The result of `work(signal)`, or null if it failed or was cancelled, as by newer work. */
async function working(stage, work) {
  cancel();
  const own = (current = new AbortController());
  showError("");
  showProgress(stage, null);
  const timer = setTimeout(() => (byId("working").hidden = false), QUIET_MILLISECONDS);
  try {
    return await work(own.signal);
  } catch (error) {
    if (!own.signal.aborted) showError(error instanceof TypeError ? GONE : error.message);
    return null;
  } finally {
    clearTimeout(timer);
    if (current === own) byId("working").hidden = true;
  }
}

async function post(address, body, signal) {
  const response = await fetch(address, { method: "POST", body, signal });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** Unlike fetch, this tells how much has been sent. */
function sent(file, signal) {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", `/uploads?${new URLSearchParams({ name: file.name })}`);
    request.upload.onprogress = ({ loaded, total }) => showProgress(null, loaded / (total || 1));
    request.onload = () =>
      request.status === 200
        ? resolve(JSON.parse(request.responseText))
        : reject(new Error(request.responseText));
    request.onerror = request.onabort = () =>
      reject(
        new Error("That could not be copied. Choose a file, not a folder, while the app runs."),
      );
    signal.onabort = () => request.abort();
    request.send(file);
  });
}

export const sendFile = (file) => working("Copying the file", (signal) => sent(file, signal));

export const makeSample = () =>
  working("Generating the sample", async (signal) => (await post("/sample", "", signal)).json());

export function discard(upload) {
  // If the app has stopped, the copy is gone already.
  fetch(`/uploads/${upload.key}`, { method: "DELETE", keepalive: true }).catch(() => {});
}

/** Run a step on an upload. The server answers in lines of JSON, and stops if this hangs up. */
export function ask(upload, step, stage, options) {
  return working(stage, async (signal) => {
    const response = await post(`/uploads/${upload.key}/${step}`, JSON.stringify(options), signal);
    const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
    let lines = [""];
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      lines = (lines.at(-1) + read.value).split("\n");
      for (const news of lines.slice(0, -1).map((line) => JSON.parse(line))) {
        if (news.error) throw new Error(news.error);
        if (news.answer) return news.answer;
        showProgress(news.stage, news.done);
      }
    }
    throw new Error(GONE);
  });
}
