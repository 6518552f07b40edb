// Asking the server for work, with progress and cancelling. All HTML comes from the server, escaped there.
import { $, fill } from "./dom.js";
import { held } from "./memory.js";

const CANCELLED = { state: "cancelled" };
const cloneOf = (template) => $(template).content.firstElementChild.cloneNode(true);

export function failure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", role: "alert" });
  notice.append(Object.assign(document.createElement("p"), { textContent: text }));
  return { state: "failed", html: notice.outerHTML };
}

export async function ask(path, options) {
  try {
    const response = await fetch(path, options);
    const isJson = response.headers.get("content-type")?.includes("json");
    const reply = isJson ? await response.json() : failure(await response.text());
    return reply?.state ? reply : failure("Запрос не принят.");
  } catch {
    return { ...failure("Нет связи с программой. Проверьте, что её окно не закрыто."), isCutOff: true };
  }
}

/** A browser would report the server's early refusal as a broken connection, so the size is checked here too. */
export function tooLarge(parts, most) {
  return new Blob(parts).size > most ? failure(`Слишком много данных: можно не больше ${most / 1e6} МБ.`) : null;
}

/** The first reply to a job: to a new one, or to one that has its `id` already. */
async function begin({ name, data, id }) {
  if (id) return ask(`/jobs/${id}`);
  const body = JSON.stringify(data);
  const request = { method: "POST", body, headers: { "Content-Type": "application/json" } };
  return tooLarge([body], document.body.dataset.mostText) ?? ask(`/jobs/${name}`, request);
}

/** From a job's first reply to its last, with a bar that shows its progress and cancels it. */
async function follow(reply, { signal, label }) {
  if (reply.state !== "running") return reply;
  const path = `/jobs/${reply.id}`;
  const bar = cloneOf("#job");
  const [stage, progress, button] = bar.children;
  button.addEventListener("click", () => bar.remove());
  $("#jobs").append(bar);
  while (reply.state === "running" && bar.isConnected && !signal?.aborted) {
    stage.textContent = label ? `${label}: ${reply.stage.toLowerCase()}…` : `${reply.stage}…`;
    if (reply.total) progress.value = reply.done / reply.total;
    else progress.removeAttribute("value");
    reply = await ask(path);
  }
  const isCancelled = !bar.isConnected;
  bar.remove();
  if (reply.state === "running") ask(path, { method: "DELETE" });
  return isCancelled ? CANCELLED : reply;
}

/** Have a file made, and save it. Any number may be in the making at once. */
export async function download(name, data, label) {
  const reply = await follow(await begin({ name, data }), { label });
  if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
  if (reply.state !== "failed") return;
  const bar = cloneOf("#failed-download");
  bar.firstElementChild.innerHTML = reply.html;
  bar.lastElementChild.addEventListener("click", () => bar.remove());
  $("#jobs").append(bar);
}

const latest = new Map();
const keyOf = (place) => `job:${place.id}`;

/** The job that was to fill a place when the page was reloaded. `runJob` takes it up again. */
export const unfinished = (place) => held.get(keyOf(place));

/** Empty a place, and cancel the job that was to fill it. */
export function clear(place) {
  latest.get(place)?.abort();
  place.ariaBusy = "false";
  place.replaceChildren();
}

/**
 * Run a job and show its HTML in `place`. A later job for the same place cancels this one.
 * A failure goes to `faults`, if that is given, and leaves the place as it was. Returns the reply.
 */
export async function runJob(job, place, faults = place) {
  latest.get(place)?.abort();
  const control = new AbortController();
  latest.set(place, control);
  place.ariaBusy = "true";
  held.set(keyOf(place), job);
  const first = await begin(job);
  if (first.id && !control.signal.aborted) held.set(keyOf(place), { ...job, id: first.id });
  const reply = await follow(first, { signal: control.signal });
  if (control.signal.aborted) return CANCELLED;
  // A reload too cuts a request off.
  if (!reply.isCutOff) held.set(keyOf(place), null);
  place.ariaBusy = "false";
  if (reply.state === "done") {
    if (faults !== place) faults.replaceChildren();
    fill(place, reply.html ?? "");
  } else if (reply.state === "failed") {
    fill(faults, reply.html);
    faults.scrollIntoView({ block: "nearest" });
  }
  return reply;
}

export const run = (name, data, place, faults) => runJob({ name, data }, place, faults);
