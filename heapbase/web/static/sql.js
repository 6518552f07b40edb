// SQL: the tables, a query, and the pages of its result.
import { $, fill, on, reveal } from "./dom.js";
import { enter } from "./forms.js";
import { clear, download, run } from "./jobs.js";
import { held, typed } from "./memory.js";

const query = $("#query").elements.query;

/** A task that was solved since the last visit brings its table. */
export function open(task) {
  const isNew = task && task.token !== held.get("queried-task");
  if (isNew) held.set("queried-task", task.token);
  return showTables(isNew ? task.table : (typed.get("table") ?? ""));
}

function setExample(title, sql) {
  typed.set("example", { title, sql });
  enter(query, sql);
}

/** An example follows the table. What the user has typed stays. */
async function showTables(table) {
  const reply = await run("tables", { table }, $("#tables"));
  if (reply.state !== "done") return;
  fill($("#relations"), reply.relations);
  typed.set("table", reply.table);
  const example = typed.get("example");
  if (query.value && query.value !== example?.sql) return;
  const title = example?.title in reply.examples ? example.title : Object.keys(reply.examples)[0];
  if (reply.examples[title] === query.value) return;
  setExample(title, reply.examples[title]);
  clear($("#result"));
}

const resultOf = (button) => button.closest("[data-result]").dataset.result;

on("change", "#table-name", (select) => showTables(select.value));
on("submit", "#query", async () => {
  clear($("#result"));
  const reply = await run("query", { query: query.value }, $("#result"));
  if (reply.html) reveal($("#result"));
});
on("click", "[data-sql]", (button) => {
  const { sql, example } = button.dataset;
  if (example) setExample(example, sql);
  else enter(query, sql);
  location.hash = "#sql";
  $("#query").requestSubmit();
});
on("click", "[data-page]", (button) => {
  run("result", { result: resultOf(button), page: Number(button.dataset.page) }, $("#result"));
});
on("click", "[data-format]", (button) => {
  download("result", { result: resultOf(button), format: button.dataset.format }, "Результат");
});
