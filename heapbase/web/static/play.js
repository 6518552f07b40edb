// Play. The game is its start, the user's side and the moves made; the server replays them.
import { $, clear, on, run, valuesOf } from "./jobs.js";

let task = null;
let game = null;
let nextStart = null;

export function open(current) {
  if (current === task && nextStart === null) return;
  task = current;
  clear($("#board"));
  if (task) begin(nextStart ?? "");
  nextStart = null;
}

function begin(start) {
  return send({ start, side: Number($("[name=side]").value), moves: [] });
}

async function send(request) {
  const reply = await run("play", { task: task.token, ...request }, $("#board"), { keep: true });
  if (reply?.state !== "done") return;
  game = { start: reply.start, side: request.side, moves: reply.moves };
  $("[name=start]").value = reply.start;
  reply.sides.forEach((name, side) => ($("[name=side]").options[side].text = name));
  $(".turns").scrollTop = $(".turns").scrollHeight;
}

on("submit", "#new-game", (form) => begin(valuesOf(form).start));
on("click", "[data-move]", (button) => send({ ...game, moves: [...game.moves, Number(button.dataset.move)] }));
on("click", "[data-action]", (button) => send({ ...game, action: button.dataset.action }));
on("click", "[data-play-from]", (button) => {
  nextStart = button.dataset.playFrom;
  location.hash = "#play";
});
