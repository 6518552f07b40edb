// Asking the server for work, with progress and cancelling. All HTML comes from the server, escaped there.

export const $ = (selector) => document.querySelector(selector);

/** Listen for an event on whatever matches the selector, now or later. */
export function on(type, selector, handle) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (!target) return;
    if (type === "submit") event.preventDefault();
    handle(target, event);
  });
}

/** A form's values, with numbers as numbers and empty ones as null. */
export function valuesOf(form) {
  const valueOf = (field) => (field.type !== "number" ? field.value : field.value === "" ? null : Number(field.value));
  return Object.fromEntries([...form.querySelectorAll("[name]")].map((field) => [field.name, valueOf(field)]));
}

/** On a narrow screen a result lands below the form that asked for it. */
export function reveal(element) {
  if (element.getBoundingClientRect().top > innerHeight - 160) element.scrollIntoView({ behavior: "smooth" });
}

function failure(text) {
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
    return failure("Нет связи с программой. Проверьте, что окно с heapbase serve не закрыто.");
  }
}

function start(name, data) {
  const isUpload = data instanceof FormData;
  const body = isUpload ? data : JSON.stringify(data);
  // A browser would report the server's early refusal as a broken connection.
  const most = Number(document.body.dataset[isUpload ? "mostUpload" : "mostText"]);
  if (new Blob(isUpload ? [...data.values()] : [body]).size > most) {
    return failure(`Слишком много данных: можно не больше ${most / 1e6} МБ.`);
  }
  return ask(`/jobs/${name}`, { method: "POST", body, headers: isUpload ? {} : { "Content-Type": "application/json" } });
}

async function follow(reply, signal) {
  if (reply.state !== "running") return reply;
  const path = `/jobs/${reply.id}`;
  const bar = $("#job").content.firstElementChild.cloneNode(true);
  const [stage, progress, button] = bar.children;
  let cancelled = false;
  button.addEventListener("click", () => {
    cancelled = true;
    bar.remove();
  });
  $("#jobs").append(bar);
  while (reply.state === "running" && !cancelled && !signal.aborted) {
    stage.textContent = `${reply.stage}…`;
    if (reply.total) progress.value = reply.done / reply.total;
    else progress.removeAttribute("value");
    reply = await ask(path);
  }
  bar.remove();
  if (reply.state === "running") ask(path, { method: "DELETE" });
  return cancelled ? { state: "cancelled" } : reply;
}

const latest = new Map();

/** Empty a place, and cancel the job that was to fill it. */
export function clear(place) {
  latest.get(place)?.abort();
  place.ariaBusy = "false";
  place.replaceChildren();
}

/**
 * Run a job and show its HTML in `place`, or save its file. A later job for the same place cancels this one.
 * With `keep`, a failure is shown above what is there, not instead of it. Returns the reply, or null if none came.
 */
export async function run(name, data, place, { keep = false } = {}) {
  latest.get(place)?.abort();
  const control = new AbortController();
  latest.set(place, control);
  place.ariaBusy = "true";
  const reply = await follow(await start(name, data), control.signal);
  if (control.signal.aborted) return null;
  place.ariaBusy = "false";
  if (reply.state === "cancelled") return null;
  place.querySelector(":scope > .fault")?.remove();
  if (reply.download) {
    Object.assign(document.createElement("a"), { href: reply.download, download: "" }).click();
  } else if (reply.state === "failed" && keep) {
    place.insertAdjacentHTML("afterbegin", `<div class="fault">${reply.html}</div>`);
    place.firstElementChild.scrollIntoView({ block: "nearest" });
  } else {
    place.innerHTML = reply.html;
  }
  return reply;
}
