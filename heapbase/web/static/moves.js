// The moves in a task's form. It has spare rows, of which one at a time is offered.
import { $$, on, whenFilled } from "./dom.js";
import { enter } from "./forms.js";

const verbOf = (row) => row.querySelector(".verb");
const isUsed = (row) => verbOf(row).value !== "";

function spareRow(form) {
  const rows = $$(".move", form);
  return rows[rows.findLastIndex(isUsed) + 1] ?? rows.find((row) => !isUsed(row));
}

function showRows(form) {
  const spare = spareRow(form);
  for (const row of $$(".move", form)) row.hidden = !isUsed(row) && row !== spare;
}

whenFilled((place) => $$(".task-form", place).forEach(showRows));
on("input", ".task-form", showRows);
on("click", "[data-remove-move]", (button) => {
  enter(verbOf(button.closest(".move")), "");
  verbOf(spareRow(button.form)).focus();
});
