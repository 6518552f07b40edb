// File fields, and giving their files to the server.
import { on } from "./dom.js";
import { ask, failure, tooLarge } from "./jobs.js";

// A browser will not read a field's file that was saved after it was chosen. Some can give a handle, which always reads
// the file as it now is; a field marked `data-rereadable` takes one where it can.
const handles = new WeakMap();
const AT_ONCE_MS = 500;

function showNames(input, files) {
  input.nextElementSibling.textContent = files.map((file) => file.name).join(", ");
}

export function forgetFiles(input) {
  handles.delete(input);
  input.value = "";
  showNames(input, []);
}

function takeHandle(input, handle) {
  if (handle?.kind !== "file") return;
  forgetFiles(input);
  handles.set(input, handle);
  input.dispatchEvent(new Event("change", { bubbles: true }));
}

/** The chosen files, or their handles. */
export const chosenIn = (input) => (handles.has(input) ? [handles.get(input)] : [...input.files]);

function unreadable({ name }) {
  const refusal = failure(`Файл «${name}» изменился или недоступен. Выберите его ещё раз.`);
  return { ...refusal, isUnreadable: true };
}

/** The reply's `upload` names the files to later jobs, and `isUnreadable` says that one must be chosen again. */
export async function upload(files) {
  const refusal = tooLarge(files, document.body.dataset.mostUpload);
  if (refusal) return refusal;
  const body = new FormData();
  for (const file of files) {
    // Read here, since fetch would blame the connection.
    const data = await file.arrayBuffer().catch(() => null);
    if (!data) return unreadable(file);
    body.append("files", new Blob([data]), file.name);
  }
  return ask("/uploads", { method: "POST", body });
}

/** Upload what is chosen in a field, as it now is. */
export async function uploadChosen(input) {
  const handle = handles.get(input);
  return handle ? handle.getFile().then((file) => upload([file]), () => unreadable(handle)) : upload([...input.files]);
}

on("click", ".file input", async (input, event) => {
  // Choosing the same file again must count as a change: it may have been edited meanwhile.
  forgetFiles(input);
  if (!("rereadable" in input.dataset && window.showOpenFilePicker)) return;
  event.preventDefault();
  const asked = performance.now();
  try {
    takeHandle(input, ...(await showOpenFilePicker()));
  } catch (error) {
    // A dialog that is forbidden fails just as one that the user closes, only at once.
    if (error.name !== "AbortError" || performance.now() - asked < AT_ONCE_MS) input.showPicker();
  }
});
on("drop", "[data-rereadable]", async (input, event) => {
  const handle = event.dataTransfer.items[0]?.getAsFileSystemHandle?.();
  if (!handle) return;
  event.preventDefault();
  takeHandle(input, await handle);
});
on("change", ".file input", (input) => {
  if (input.files.length) handles.delete(input);
  showNames(input, chosenIn(input));
});
