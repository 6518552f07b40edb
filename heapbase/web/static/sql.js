// SQL: the stored tables, a query, and the pages of its result.
import { $, on, reveal, run } from "./jobs.js";

let task = null;
let example = "";

export function open(current) {
  const table = current !== task ? current?.table : $("#table-name")?.value;
  task = current;
  return showTables(table ?? "");
}

async function showTables(table) {
  const reply = await run("tables", { table }, $("#tables"));
  // What the user has typed stays.
  if (reply?.example && ["", example].includes($("[name=query]").value)) $("[name=query]").value = example = reply.example;
}

function showResult(button, request) {
  return run("result", { result: button.closest("[data-result]").dataset.result, ...request }, $("#result"), { keep: true });
}

on("change", "#table-name", (select) => showTables(select.value));
on("submit", "#query", async () => {
  if (await run("query", { query: $("[name=query]").value }, $("#result"))) reveal($("#result"));
});
on("click", "[data-sql]", (button) => {
  $("[name=query]").value = button.dataset.sql;
  example = "";
  location.hash = "#sql";
  $("#query").requestSubmit();
});
on("click", "[data-page]", (button) => showResult(button, { page: Number(button.dataset.page) }));
on("click", "[data-format]", (button) => showResult(button, { format: button.dataset.format }));
