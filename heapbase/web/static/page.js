// The tabs, and the first of them: Solve.
import { $, clear, on, reveal, run, valuesOf } from "./jobs.js";
import * as see from "./see.js";
import * as play from "./play.js";
import * as sql from "./sql.js";
import "./class.js";

let task = null;
let asked = null;

function showTab() {
  const links = [...document.querySelectorAll("nav a")];
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    $(`#tab-${link.hash.slice(1)}`).hidden = link !== current;
  }
  ({ "#see": see, "#play": play, "#sql": sql })[current.hash]?.open(task);
}

async function solve(request, options) {
  const place = $("#solution");
  const reply = await run("solve", request, place, options);
  if (!reply) return;
  asked = request;
  task = reply.task ? { token: reply.task, table: reply.table } : null;
  clear($("#explanation"));
  document.body.classList.toggle("has-task", task !== null);
  for (const title of document.querySelectorAll(".task-title")) title.textContent = $("#solved-title")?.textContent;
  if (!task && $("#tab-solve").hidden) location.hash = "#solve";
  showTab();
  reveal(place);
  const mark = place.querySelector("mark");
  if (mark) mark.parentElement.scrollTop = mark.offsetTop - 60;
}

function showWay() {
  for (const way of document.getElementsByName("way")) $(`#way-${way.value}`).hidden = !way.checked;
  $("#first-heap").hidden = $("[name=heaps]").value === "s";
}

on("change", "[name=way], [name=heaps]", showWay);
on("submit", "#way-text", (form) => solve(valuesOf(form)));
on("submit", "#way-form", (form) => solve({ form: valuesOf(form) }));
on("submit", "#correction", (form) => solve(valuesOf(form), { keep: true }));
on("click", "[data-demo]", (button) => solve({ demo: button.dataset.demo }));
on("change", "#task-number", (select) => solve({ ...asked, number: Number(select.value) }));
on("click", "[data-explain]", async (button) => {
  const place = $("#explanation");
  if (!task) return;
  const reply = await run("explain", { task: task.token, format: button.dataset.explain }, place);
  if (reply?.html) place.scrollIntoView({ behavior: "smooth" });
});
on("keydown", "textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
});

addEventListener("hashchange", showTab);
showWay();
showTab();
