// Asking the server for work, with progress and cancelling. All HTML comes from the server, escaped there.
import { $, fill } from "./dom.js";

const CANCELLED = { state: "cancelled" };
const cloneOf = (template) => $(template).content.firstElementChild.cloneNode(true);

export function failure(text) {
  const notice = Object.assign(document.createElement("div"), { className: "notice error", role: "alert" });
  notice.append(Object.assign(document.createElement("p"), { textContent: text }));
  return { state: "failed", html: notice.outerHTML };
}

async function ask(path, options) {
  try {
    const response = await fetch(path, options);
    const isJson = response.headers.get("content-type")?.includes("json");
    const reply = isJson ? await response.json() : failure(await response.text());
    return reply?.state ? reply : failure("Запрос не принят.");
  } catch {
    return failure("Нет связи с программой. Проверьте, что её окно не закрыто.");
  }
}

/** A browser would report the server's early refusal as a broken connection, so the size is checked here too. */
function tooLarge(parts, most) {
  return new Blob(parts).size > most ? failure(`Слишком много данных: можно не больше ${most / 1e6} МБ.`) : null;
}

/** Give files to the server. The reply's `upload` names them to later jobs. */
export async function upload(files) {
  const refusal = tooLarge(files, document.body.dataset.mostUpload);
  if (refusal) return refusal;
  const body = new FormData();
  for (const file of files) {
    // A browser will not read a file that was saved after it was chosen, and fetch would blame the connection.
    const data = await file.arrayBuffer().catch(() => null);
    if (!data) return failure(`Файл «${file.name}» изменился или недоступен. Выберите его ещё раз.`);
    body.append("files", new Blob([data]), file.name);
  }
  return ask("/uploads", { method: "POST", body });
}

async function perform(name, data, { signal, label } = {}) {
  const body = JSON.stringify(data);
  const request = { method: "POST", body, headers: { "Content-Type": "application/json" } };
  let reply = tooLarge([body], document.body.dataset.mostText) ?? (await ask(`/jobs/${name}`, request));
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
  const reply = await perform(name, data, { label });
  if (reply.download) Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
  if (reply.state !== "failed") return;
  const bar = cloneOf("#failed-download");
  bar.firstElementChild.innerHTML = reply.html;
  bar.lastElementChild.addEventListener("click", () => bar.remove());
  $("#jobs").append(bar);
}

const latest = new Map();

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
export async function run(name, data, place, faults = place) {
  latest.get(place)?.abort();
  const control = new AbortController();
  latest.set(place, control);
  place.ariaBusy = "true";
  const reply = await perform(name, data, { signal: control.signal });
  if (control.signal.aborted) return CANCELLED;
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
