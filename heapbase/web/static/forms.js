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
const keyOf = (form) => `${form.id}:${form.dataset.keep}`;
const nameOf = (field) => (isTick(field) ? `${field.name}=${field.value}` : field.name);

function keep(form) {
  const entries = $$("[name]", form).map((field) => [nameOf(field), isTick(field) ? field.checked : field.value]);
  typed.set(keyOf(form), Object.fromEntries(entries));
}

function restore(form) {
  const kept = typed.get(keyOf(form));
  if (!kept) return;
  for (const field of $$("[name]", form)) {
    if (nameOf(field) in kept) field[isTick(field) ? "checked" : "value"] = kept[nameOf(field)];
  }
}

/** Set a field as if the user had. */
export function enter(field, value) {
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

export function prepareForms(place) {
  $$("form[data-keep]", place).forEach(restore);
  $$("form", place).forEach(showWhatApplies);
}

whenFilled(prepareForms);
on("input", "form", showWhatApplies);
on("input", "form[data-keep]", keep);
on("keydown", "textarea", (area, event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) area.form.requestSubmit();
});
// Choosing the same file again must count as a change: it may have been edited meanwhile.
on("click", ".file input", (input) => forgetFiles(input));
on("change", ".file input", (input) => {
  input.nextElementSibling.textContent = [...input.files].map((file) => file.name).join(", ");
});

export function forgetFiles(input) {
  input.value = input.nextElementSibling.textContent = "";
}
