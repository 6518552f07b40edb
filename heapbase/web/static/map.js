// The map: a window on the plane of two heaps, which zooms and pans without end. The server gives it tile by tile.
// Coordinates are BigInts, since heaps may be beyond 2^53.
import { $, on } from "./dom.js";
import { clear, run } from "./jobs.js";

// In pixels at the usual size of text, with which the map grows.
// Below SMALLEST_TARGET a cell is too small to hit, so a click zooms in on it instead.
const CELL_SIZES = [9, 15, 30, 44];
const SMALLEST_TARGET = 24;
const USUAL_TEXT = 16;
const DIGIT_WIDTH = 8;
const AXIS_ROOM = 20;
const DRAG_BEGINS = 5;
// In cells: how far a tile reaches beyond the window.
const TILE_MARGIN = 16n;
const STEPS = { ArrowLeft: [-1n, 0n], ArrowRight: [1n, 0n], ArrowDown: [0n, -1n], ArrowUp: [0n, 1n] };

const map = $("#map");
let token = null;
let plane = null; // the server's `cell`: the axes, and the pattern that spells a position
let size = 30;
let corner, chosen, cursor; // cells; `corner` is the window's lowest left one
let tile = null;
let isLoading = false;
let drag = null;

const atLeast = (value, low) => (low !== null && value < BigInt(low) ? BigInt(low) : value);
const cellAt = (x, y) => ({ x: atLeast(x, plane.x.low), y: atLeast(y, plane.y.low) });
const isWithin = (cell, low, columns, rows) =>
  cell.x >= low.x && cell.x < low.x + BigInt(columns) && cell.y >= low.y && cell.y < low.y + BigInt(rows);

const scale = () => parseFloat(getComputedStyle(document.documentElement).fontSize) / USUAL_TEXT;

/** The window's place in pixels, and its size in cells. */
function frame() {
  const left = DIGIT_WIDTH * (Math.max(String(corner.y).length, String(corner.y + 99n).length) + 1);
  const count = (pixels) => Math.max(2, Math.floor(pixels / size));
  const [width, height] = [map.clientWidth / scale(), map.clientHeight / scale()];
  const rows = count(height - 2 * AXIS_ROOM);
  return { width, height, left, bottom: AXIS_ROOM + rows * size, columns: count(width - left - AXIS_ROOM), rows };
}

function centreOn(cell) {
  corner = cell;
  const { columns, rows } = frame();
  corner = cellAt(cell.x - BigInt(columns >> 1), cell.y - BigInt(rows >> 1));
}

function isInView(cell, { columns, rows } = frame()) {
  return isWithin(cell, corner, columns, rows);
}

/** Mark a position, and show the plane that it lies in. With no `cell` there is no map. */
export function show(task, cell) {
  const isSameTask = task === token && plane !== null;
  if (!isSameTask || cell?.pattern !== plane.pattern) {
    tile = null;
    clear($("#map-fault"));
  }
  [token, plane] = [task, cell];
  $("#map-frame").hidden = !cell;
  if (!cell) return;
  chosen = cursor = { x: BigInt(cell.x.value), y: BigInt(cell.y.value) };
  if (!isSameTask || !isInView(chosen)) centreOn(chosen);
  draw();
}

const spelled = (cell) => plane.pattern.replace("{x}", cell.x).replace("{y}", cell.y);
const codeAt = (cell) => tile?.codes[cell.y - tile.low.y]?.[cell.x - tile.low.x];

async function loadTile({ columns, rows }) {
  const far = { x: corner.x + BigInt(columns - 1), y: corner.y + BigInt(rows - 1) };
  if (isLoading || (tile && [corner, far].every((cell) => isWithin(cell, tile.low, tile.columns, tile.rows)))) return;
  const low = cellAt(corner.x - TILE_MARGIN, corner.y - TILE_MARGIN);
  const high = { x: far.x + TILE_MARGIN, y: far.y + TILE_MARGIN };
  const request = { task: token, at: spelled(chosen), x: `${low.x}..${high.x}`, y: `${low.y}..${high.y}` };
  const { pattern } = plane;
  isLoading = true;
  const reply = await run("map", request, $("#map-fault"));
  isLoading = false;
  // A tile that failed or was cancelled stays blank, and is not asked for again.
  const extent = { low, columns: Number(high.x - low.x) + 1, rows: Number(high.y - low.y) + 1 };
  if (request.task === token && pattern === plane?.pattern) tile = { codes: [], starts: [], ...reply, ...extent };
  draw();
}

function shape(name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return element;
}

/** The top left corner of a cell, in pixels. */
function pixelOf(cell, { left, bottom }) {
  return { x: left + Number(cell.x - corner.x) * size, y: bottom - Number(cell.y - corner.y + 1n) * size };
}

function square(cell, view, attributes) {
  return shape("rect", { ...pixelOf(cell, view), width: size, height: size, ...attributes });
}

function* cellShapes(view) {
  for (let row = 0n; row < view.rows; row++) {
    for (let column = 0n; column < view.columns; column++) {
      const cell = { x: corner.x + column, y: corner.y + row };
      const code = codeAt(cell);
      if (code === undefined) continue;
      yield square(cell, view, { class: `cell ${tile.looks[code]}` });
      if (size < SMALLEST_TARGET) continue;
      const { x, y } = pixelOf(cell, view);
      yield shape("text", { x: x + size / 2, y: y + size / 2, class: `code ${tile.looks[code]}` }, code);
    }
  }
}

function* markShapes(view) {
  for (const [across, up] of tile?.starts ?? []) {
    const cell = { x: tile.low.x + BigInt(across), y: tile.low.y + BigInt(up) };
    if (isInView(cell, view)) yield square(cell, view, { class: "start" });
  }
  if (isInView(chosen)) yield square(chosen, view, { id: "chosen" });
  if (isInView(cursor)) yield square(cursor, view, { id: "cursor" });
}

/** The values along an axis that are labelled, where each label needs this many pixels. */
function* labelled(first, count, pixels) {
  const step = BigInt([1, 2, 5, 10, 20].find((cells) => cells * size >= pixels) ?? 25);
  for (let value = first; value < first + BigInt(count); value++) if (value % step === 0n) yield value;
}

function* axisShapes(view) {
  const { left, bottom, columns, rows } = view;
  const widest = Math.max(String(corner.x).length, String(corner.x + BigInt(columns)).length);
  for (const x of labelled(corner.x, columns, DIGIT_WIDTH * (widest + 1))) {
    yield shape("text", { x: pixelOf({ ...corner, x }, view).x + size / 2, y: bottom + AXIS_ROOM / 2 }, x);
  }
  for (const y of labelled(corner.y, rows, AXIS_ROOM)) {
    yield shape("text", { x: left - 4, y: pixelOf({ ...corner, y }, view).y + size / 2, class: "end" }, y);
  }
  const right = left + columns * size;
  yield shape("text", { x: right + AXIS_ROOM / 2, y: bottom - AXIS_ROOM / 2, class: "axis" }, plane.x.name);
  yield shape("text", { x: left, y: AXIS_ROOM / 2, class: "axis" }, plane.y.name);
}

function tell(cell) {
  const code = codeAt(cell);
  const value = code === undefined ? "" : `: ${code || "игра окончена"}`;
  $("#map-reading").textContent = `${plane.y.name} = ${cell.y}, ${plane.x.name} = ${cell.x}${value}`;
}

function draw() {
  if (!plane || !map.clientWidth) return;
  const view = frame();
  map.firstElementChild.setAttribute("viewBox", `0 0 ${view.width} ${view.height}`);
  map.firstElementChild.replaceChildren(...cellShapes(view), ...markShapes(view), ...axisShapes(view));
  $("#map-fixed").textContent = tile?.fixed ? `На этой карте ${tile.fixed}.` : "";
  tell(cursor);
  loadTile(view);
}

function cellUnder(event) {
  const box = map.getBoundingClientRect();
  const { left, bottom } = frame();
  const cells = (pixels) => BigInt(Math.floor(pixels / size));
  const [right, up] = [(event.clientX - box.left) / scale() - left, bottom - (event.clientY - box.top) / scale()];
  const cell = { x: corner.x + cells(right), y: corner.y + cells(up) };
  return isInView(cell) ? cell : null;
}

function zoomTo(newSize, around) {
  const { columns, rows } = frame();
  const middle = { x: corner.x + BigInt(columns >> 1), y: corner.y + BigInt(rows >> 1) };
  const centre = isInView(around) ? around : middle;
  size = newSize ?? size;
  centreOn(centre);
  draw();
}

const zoomBy = (steps) => zoomTo(CELL_SIZES[CELL_SIZES.indexOf(size) + steps], cursor);

function pick(cell, isByPointer) {
  map.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: { at: spelled(cell), isByPointer } }));
}

on("pointerdown", "#map", (_, event) => {
  map.setPointerCapture(event.pointerId);
  drag = { x: event.clientX, y: event.clientY, corner, hasMoved: false };
});
on("pointermove", "#map", (_, event) => {
  if (!drag) return tell(cellUnder(event) ?? cursor);
  const [right, down] = [event.clientX - drag.x, event.clientY - drag.y];
  drag.hasMoved ||= Math.hypot(right, down) > DRAG_BEGINS;
  const cells = (pixels) => BigInt(Math.round(pixels / scale() / size));
  corner = cellAt(drag.corner.x - cells(right), drag.corner.y + cells(down));
  if (drag.hasMoved) draw();
});
on("pointercancel", "#map", () => (drag = null));
on("pointerup", "#map", (_, event) => {
  const cell = drag && !drag.hasMoved && cellUnder(event);
  drag = null;
  if (!cell) return;
  cursor = cell;
  if (size >= SMALLEST_TARGET) pick(cell, true);
  else zoomTo(CELL_SIZES.find((other) => other >= SMALLEST_TARGET), cell);
});
on("keydown", "#map", (_, event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key in STEPS) {
    const [right, up] = STEPS[event.key];
    cursor = cellAt(cursor.x + right, cursor.y + up);
    if (!isInView(cursor)) centreOn(cursor);
    draw();
  } else if (["Enter", " "].includes(event.key)) pick(cursor, false);
  else if (["+", "=", "-"].includes(event.key)) zoomBy(event.key === "-" ? -1 : 1);
  else return;
  event.preventDefault();
});
on("click", "[data-zoom]", (button) => zoomBy(Number(button.dataset.zoom)));
new ResizeObserver(draw).observe(map);
