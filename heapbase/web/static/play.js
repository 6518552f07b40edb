// Play. A game is its start, who begins, the user's side and the moves made; the server replays them.
import { $, on } from "./dom.js";
import { valuesOf } from "./forms.js";
import { clear, run } from "./jobs.js";
import { held } from "./memory.js";

// A second click within this time is a double click, not a choice among the moves that have just appeared.
const PAUSE_MS = 600;

const board = $("#board");
const fields = $("#new-game").elements;
let token = null;
let nextStart = null;
const game = () => held.get(`game:${token}`);

export function open(task) {
  if (!task || (task.token === token && board.hasChildNodes() && !nextStart)) return;
  if (task.token !== token) clear(board);
  token = task.token;
  send(nextStart ? { ...nextStart, side: Number(fields.side.value) } : game());
  nextStart = null;
}

async function send(request) {
  const reply = await run("play", { task: token, ...request }, board, $("#play-fault"));
  if (reply.state !== "done") return;
  const { start, first, side, moves } = reply;
  held.set(`game:${token}`, { start, first, side, moves });
  reply.players.forEach((player, seat) => {
    fields.first.options[seat].text = player.name;
    fields.side.options[seat].text = player.accusative;
  });
  for (const name of ["start", "first", "side"]) fields[name].value = reply[name];
  $(".turns")?.scrollTo(0, $(".turns").scrollHeight);
  if (moves.length) $("#table-top").scrollIntoView({ block: "nearest" });
}

async function act(change, event) {
  if (board.ariaDisabled === "true") return;
  board.ariaDisabled = "true";
  const isByPointer = event.detail > 0;
  const pause = new Promise((resolve) => setTimeout(resolve, isByPointer ? PAUSE_MS : 0));
  await Promise.all([send({ ...game(), ...change }), pause]);
  board.ariaDisabled = null;
}

on("submit", "#new-game", (form) => {
  const { start, first, side } = valuesOf(form);
  send({ start, first: Number(first), side: Number(side) });
});
on("click", "[data-move]", (button, event) => act({ moves: [...game().moves, Number(button.dataset.move)] }, event));
on("click", "[data-action]", (button, event) => act({ action: button.dataset.action }, event));
on("click", "[data-play-from]", (button) => {
  nextStart = { start: button.dataset.playFrom, first: Number(button.dataset.mover) };
  location.hash = "#play";
});
