// See: the strip or the map, and one position.
import { $, clear, on, reveal, run, valuesOf } from "./jobs.js";

let task = null;
let chosen = {};

export async function open(current) {
  if (current === task && $("#cells")) return;
  task = current;
  chosen = {};
  [$("#chart"), $("#position")].forEach(clear);
  if (!task) return;
  const reply = await run("chart", { task: task.token }, $("#chart"));
  if (reply?.at) await show(reply.at);
}

async function show(at, mover = 0) {
  const reply = await run("position", { task: task.token, at, mover }, $("#position"));
  if (!reply) return;
  chosen = reply.fields ?? {};
  markChosen();
}

const pick = (at, mover) => show(at, mover).then(() => reveal($("#position")));
const positionAt = (x, y) => $("#cells").dataset.pattern.replace("{x}", x).replace("{y}", y);

function frame(box, x, y) {
  const { left, top, width, height } = $("#map").dataset;
  const [across, down] = [x - left, top - y];
  const isInside = across >= 0 && across < width && down >= 0 && down < height;
  box.setAttribute("visibility", isInside ? "visible" : "hidden");
  if (isInside) box.setAttribute("transform", `translate(${across} ${down})`);
  return isInside;
}

function markChosen() {
  if (!$("#cells")) return;
  const { xName, yName } = $("#cells").dataset;
  if (yName) return frame($("#chosen"), chosen[xName], chosen[yName]);
  for (const cell of document.querySelectorAll("#cells [data-x]")) {
    cell.ariaCurrent = cell.dataset.x === chosen[xName] ? "true" : null;
    const strip = cell.parentElement;
    const top = cell.offsetTop - strip.scrollTop;
    if (cell.ariaCurrent && (top < 0 || top > strip.clientHeight - 2 * cell.offsetHeight)) strip.scrollTop += top - strip.clientHeight / 2;
  }
}

function cellUnder(map, event) {
  const point = new DOMPoint(event.clientX, event.clientY).matrixTransform(map.getScreenCTM().inverse());
  const cell = [Number(map.dataset.left) + Math.floor(point.x), map.dataset.top - Math.floor(point.y)];
  return frame($("#hovered"), ...cell) ? cell : null;
}

on("pointermove", "#map", cellUnder);
on("click", "#map", (map, event) => {
  const cell = cellUnder(map, event);
  if (cell) pick(positionAt(...cell));
});
on("click", "#cells [data-x]", (cell) => pick(positionAt(cell.dataset.x)));
on("click", "[data-at]", (button) => pick(button.dataset.at, Number(button.dataset.mover)));
on("click", ".tree", (tree) => tree.classList.toggle("enlarged"));
on("submit", "#go-to", (form) => pick(valuesOf(form).at));
on("submit", "#ranges", async (form) => {
  await run("chart", { task: task.token, ranges: valuesOf(form) }, $("#chart"), { keep: true });
  markChosen();
});
