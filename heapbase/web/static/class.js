// Class: a set of variants, and marks. The key in use is the set last made or the file last chosen, whichever is later.
import { $, fill, on, reveal } from "./dom.js";
import { chosenIn, forgetFiles, uploadChosen } from "./files.js";
import { enter, valuesOf } from "./forms.js";
import { clear, failure, run, runJob, unfinished } from "./jobs.js";
import { held } from "./memory.js";

const fields = $("#make-set").elements;
let isAwaitingFile = false;

export function open() {
  if (!fields.seed.value) enter(fields.seed, 1000 + Math.floor(Math.random() * 9000));
  $("#own-count").textContent = held.get("shown")?.count ?? 0;
  showKey();
  for (const place of [$("#set"), $("#marks")]) if (!place.hasChildNodes()) fill(place, held.get(place.id) ?? "");
}

function showKey() {
  if (held.get("key")) $("#key-in-use b").textContent = held.get("key").title;
}

function useKey(key) {
  held.set("key", key);
  showKey();
}

async function makeSet(job) {
  const reply = await runJob(job, $("#set"), $("#set-fault"));
  if (reply.state !== "done") return;
  held.set("set", reply.html);
  forgetFiles($("#key-file"));
  useKey({ made: reply.set, title: `набор с кодом ${reply.code}, составленный здесь` });
  if (!$("#tab-class").hidden) reveal($("#set"));
}

/** Go on with a set that was being made when the page was reloaded. */
export function resume() {
  const job = unfinished($("#set"));
  if (job) makeSet(job);
}

on("click", "#make-similar", () => {
  enter(fields.source, "like");
  location.hash = "#class";
  scrollTo(0, 0);
});
on("submit", "#make-set", (form) => {
  const data = { ...valuesOf(form), task: held.get("task")?.token, tasks: held.get("shown")?.tasks };
  makeSet({ name: "variants", data });
});
on("change", "#key-file", async (input) => {
  const [file] = input.files;
  if (!file) return;
  const reply = await uploadChosen(input);
  fill($("#grade-fault"), reply.html ?? "");
  if (reply.upload) useKey({ upload: reply.upload, title: `файл «${file.name}»` });
  else forgetFiles(input);
});

/** Marks by another key or of other responses must not stay on show. */
async function mark(request) {
  held.set("marking", request);
  const reply = await run("marks", request, $("#marks"));
  if (reply.state === "cancelled") clear($("#marks"));
  held.set("marks", reply.html ?? "");
  reveal($("#marks"));
}

on("submit", "#grade", async () => {
  const input = $("#responses-file");
  const reply = chosenIn(input).length ? await uploadChosen(input) : failure("Выберите файл с ответами учеников.");
  fill($("#grade-fault"), reply.html ?? "");
  isAwaitingFile = !reply.upload;
  if (reply.upload) return mark({ ...held.get("key"), responses: reply.upload });
  input.focus();
  if (reply.isUnreadable) input.click();
});
on("change", "#responses-file", () => isAwaitingFile && $("#grade").requestSubmit());
on("submit", "#columns", (form) => mark({ ...held.get("marking"), ...valuesOf(form) }));
on("click", "#trust-key", () => mark({ ...held.get("marking"), trust_key: true }));
