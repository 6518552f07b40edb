// Solve: giving tasks, choosing one of a list, mending it, and what is made from it.
import { $, $$, fill, on, reveal, scrollWithin } from "./dom.js";
import { upload } from "./files.js";
import { valuesOf } from "./forms.js";
import { clear, download, run, runJob, unfinished } from "./jobs.js";
import { held, typed } from "./memory.js";

/** The task on show. It is not the task of the other tabs, unless it is solved. */
const shownTask = () => $("#shown-task")?.dataset.task;
const shownTokens = () => ({ ...held.get("shown"), task: shownTask() });

/** Old answers must not pass for those of the task that failed, but they stay one click away. */
function showFailure(hasFailed) {
  $("#solve-failure").hidden = !hasFailed;
  $("#solution").hidden = $("#explanation").hidden = hasFailed;
  $("#back-to-task").hidden = !held.get("shown");
  if (hasFailed) reveal($("#solve-failure"));
}

/** The jobs that gave the tasks and mended them. A server that was started anew is given them again. */
function remember({ name, data }) {
  if (name === "open") typed.set("steps", [{ name, data }]);
  if (name === "mend" && typed.get("steps")) typed.set("steps", [...typed.get("steps"), { name, data }]);
}

async function replay() {
  const steps = typed.get("steps") ?? [];
  typed.set("steps", null);
  for (const { name, data } of steps) {
    if (name === "mend") await showPlace(data.place);
    if (!(await show({ name, data: { ...data, ...shownTokens() } }))) return;
  }
}

/** Run a job whose reply shows a task. Returns whether it did. */
async function show(job, faults = $("#solve-fault")) {
  const listTop = $("#task-list")?.scrollTop;
  const reply = await runJob(job, $("#solution"), faults);
  if (reply.state === "failed" && faults === $("#solve-fault")) showFailure(true);
  if (reply.state !== "done") return false;
  showFailure(false);
  remember(job);
  held.set("shown", { tasks: reply.tasks, place: reply.place, count: reply.count });
  if (reply.task) held.set("task", { token: reply.task, title: reply.title, table: reply.table });
  clear($("#explanation"));
  if (held.get("report")?.task === shownTask()) fill($("#explanation"), held.get("report").html);
  if ($("#task-list")) {
    $("#task-list").scrollTop = listTop ?? 0;
    scrollWithin($("#task-list [aria-current]"), $("#task-list"));
  }
  dispatchEvent(new Event("solved"));
  return true;
}

const showPlace = (place) => show({ name: "show", data: { tasks: held.get("shown").tasks, place } });

async function solve(data, faults) {
  if (await show({ name: "open", data }, faults)) reveal($("#solution"));
}

async function solveFiles(files) {
  if (!files.length) return;
  const reply = await upload(files);
  if (reply.upload) return solve({ upload: reply.upload });
  fill($("#solve-fault"), reply.html);
  showFailure(true);
}

async function mend(form, description) {
  const data = { ...shownTokens(), ...description, settled: valuesOf($("#mend")).settled };
  if (await show({ name: "mend", data }, form.querySelector(".faults"))) reveal($("#shown-task"));
}

function showWay() {
  for (const way of $$("[name=way]")) $(`#way-${way.value}`).hidden = !way.checked;
}

/** Bring back what was on show before a reload, and what was being solved. */
export async function resume() {
  showWay();
  const job = unfinished($("#solution"));
  await (held.get("shown") ? showPlace(held.get("shown").place) : replay());
  if (job) show(job);
}

on("change", "[name=way]", showWay);
on("submit", "#way-text, #collection", (form) => solve(valuesOf(form)));
on("submit", "#way-form", (form) => solve({ form: valuesOf(form) }, form.querySelector(".faults")));
on("click", "[data-demo]", (button) => solve({ demo: button.dataset.demo }));
on("change", "#task-files", (input) => solveFiles([...input.files]));
for (const type of ["dragover", "drop"]) {
  on(type, "html", (_, event) => {
    if ($("#tab-solve").hidden || !event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    if (type === "drop") solveFiles([...event.dataTransfer.files]);
  });
}
on("click", "#back-to-task", () => showFailure(false));
on("click", "[data-place]", (row) => showPlace(Number(row.dataset.place)));

on("click", "#to-doubts", () => {
  $("#editor").open = true;
  $("#mend .doubt:not(:has(:checked)) input")?.focus();
});
on("input", "#mend", (form) => form.classList.add("changed"));
on("submit", "#mend", (form) => mend(form, { form: valuesOf(form) }));
on("submit", "#mend-toml", (form) => mend(form, valuesOf(form)));

// A report is the worked solution, or the editor's check.
on("click", "[data-report]", async (button) => {
  const task = shownTask();
  const reply = await run(button.dataset.report, { task }, $("#explanation"));
  if (reply.state !== "done") return;
  held.set("report", { task, html: reply.html });
  $("#explanation").scrollIntoView();
});
on("click", "[data-solution-file]", (button) => {
  download("explain", { task: shownTask(), format: button.dataset.solutionFile }, button.textContent);
});
on("click", "#practice", (button) => download("practice", { task: shownTask() }, button.textContent));
on("click", "[data-sheet]", (button) => {
  download("sheet", { tasks: held.get("shown").tasks, format: button.dataset.sheet }, "Ответы");
});
