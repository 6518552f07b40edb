// Forms: their values, the fields that depend on others, and keeping what was typed.
import { $$, on, whenFilled } from "./dom.js";
import { typed } from "./memory.js";

/** A form's values as texts, so that no number is rounded. The name `a.b` gives `{a: {b}}`. */
export function valuesOf(form) {
  const values = {};
  for (const [name, value] of new FormData(form)) {
    const path = name.split(".");
    const last = path.pop();
    path.reduce((outer, key) => (outer[key] ??= {}), values)[last] = value;
  }
  return values;
}

/** A hidden field is disabled too, so that it is neither checked nor sent. */
function showWhatApplies(form) {
  for (const element of $$("[data-when]", form)) {
    const [name, values] = JSON.parse(element.dataset.when);
    element.hidden = !values.includes(form.elements[name].value);
  }
  for (const field of $$("[name]", form)) field.disabled = field.closest("[data-when][hidden]") !== null;
}

const isTick = (field) => ["checkbox", "radio"].includes(field.type);
const stateOf = (field) => (isTick(field) ? "checked" : "value");
const keyOf = (form) => `${form.id}:${form.dataset.keep}`;
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);

function keep(form) {
  const entries = $$("[name]", form).map((field) => [nameOf(field), field[stateOf(field)]]);
  typed.set(keyOf(form), Object.fromEntries(entries));
}

/** What the user has changed must not take effect unseen. */
function unfold(field) {
  for (const details of $$("details")) details.open ||= details.contains(field);
}

function restore(form) {
  const kept = typed.get(keyOf(form));
  if (!kept) return;
  for (const field of $$("[name]", form)) {
    const value = kept[nameOf(field)];
    if (value === undefined || value === field[stateOf(field)]) continue;
    field[stateOf(field)] = value;
    unfold(field);
  }
}

/** Set a field as if the user had. */
export function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

whenFilled((place) => {
  $$("form[data-keep]", place).forEach(restore);
  $$("form", place).forEach(showWhatApplies);
});
on("input", "form", showWhatApplies);
on("input", "form[data-keep]", keep);
on("keydown", "textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
});
