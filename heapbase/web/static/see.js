// See: the strip and one position. The map follows the position.
import { $, $$, fill, on, reveal, scrollWithin } from "./dom.js";
import { valuesOf } from "./forms.js";
import { clear, run } from "./jobs.js";
import * as map from "./map.js";
import { held } from "./memory.js";
import { makeStop } from "./roving.js";

let token = null;
const chosen = () => held.get(`position:${token}`);

export async function open(task) {
  if (!task || (task.token === token && ($("#cells") || $("#strip").ariaBusy === "true"))) return;
  token = task.token;
  [$("#strip"), $("#position"), $("#strategy"), $("#see-fault")].forEach(clear);
  map.show(token, null);
  const reply = await run("strip", { task: token }, $("#strip"));
  if (reply.at) await show(chosen() ?? { at: reply.at });
}

async function show(position) {
  const reply = await run("position", { task: token, ...position }, $("#position"), $("#see-fault"));
  if (reply.state !== "done") return;
  held.set(`position:${token}`, { at: reply.at, mover: reply.mover });
  fill($("#strategy"), reply.strategy);
  map.show(token, reply.cell);
  markChosen();
}

/** Only the very position is marked: not one with the same S but other heaps, or other moves behind it. */
function markChosen() {
  for (const cell of $$("#cells [data-at]")) {
    cell.ariaCurrent = cell.dataset.at === chosen()?.at ? "true" : null;
    if (!cell.ariaCurrent) continue;
    makeStop(cell);
    scrollWithin(cell, $("#cells"));
  }
}

/** The page is not scrolled away from a keyboard's focus. */
async function pick(position, isByPointer) {
  await show(position);
  if (isByPointer) reveal($("#position"));
}

on("click", "[data-at]", (button, event) => {
  pick({ at: button.dataset.at, mover: Number(button.dataset.mover ?? 0) }, event.detail > 0);
});
on("pick", "#map", (_, event) => pick({ at: event.detail.at }, event.detail.isByPointer));
on("submit", "#go-to", (form) => show(valuesOf(form)));
on("submit", "#stretch", async (form) => {
  await run("strip", { task: token, ...valuesOf(form) }, $("#strip"), form.nextElementSibling);
  markChosen();
});
