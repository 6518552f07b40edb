// Class: a set of variants, and marks.
import { $, on, reveal, run, valuesOf } from "./jobs.js";

let made = "";

$("[name=seed]").value = 1000 + Math.floor(Math.random() * 9000);

on("submit", "#make-set", async (form) => {
  const request = valuesOf(form);
  const reply = await run("variants", request, $("#set"));
  if (!reply) return;
  made = reply.set ?? "";
  $("[name=key] + span").dataset.empty = made ? `Набор № ${request.seed}, или выбрать другой…` : "Выбрать файл…";
});
on("submit", "#grade", async (form) => {
  const data = new FormData(form);
  data.set("made", made);
  if (!form.elements.key.files.length) data.delete("key");
  if (await run("grade", data, $("#marks"))) reveal($("#marks"));
});
// A browser will not send a file that was edited after it was chosen, so it must be possible to choose it again.
on("click", ".file input", (input) => {
  input.value = input.nextElementSibling.textContent = "";
});
on("change", ".file input", (input) => {
  input.nextElementSibling.textContent = input.files[0]?.name ?? "";
});
