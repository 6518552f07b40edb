// Every verdict and every move is looked up in the data: see verdicts.py and playing.py.
"use strict";
const tasks = JSON.parse(document.getElementById("data").textContent);
const sections = [...document.querySelectorAll(".task")];
const solved = new Set();

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// The numbers of an answer as a key writes them; null if the text is no answer.
function written(text) {
  const plain = text.replace(/[−–]/g, "-").trim().toLowerCase();
  if (/^нет\.?$/.test(plain)) return "";
  const words = plain.split(/[\s,;()]+/).filter((word) => word && word !== "и");
  if (!words.length || !words.every((word) => /^-?\d+$/.test(word))) return null;
  return words.map((word) => word.replace(/^(-?)0+(?=\d)/, "$1")).join(" ");
}

function verdict(text, key) {
  if (!text.trim()) return ["", "Ответа пока нет."];
  const given = written(text);
  if (given === null) return ["", "В ответе нужны целые числа."];
  if (given === key.answer) return ["right", "Верно."];
  const mistakes = Object.keys(key.mistakes).filter((mistake) => key.mistakes[mistake].includes(given));
  return ["wrong", mistakes.length ? `Неверно. Возможная причина: ${mistakes.join("; или ")}.` : "Неверно."];
}

function check(number) {
  const marks = [...sections[number].querySelectorAll("fieldset")].flatMap((fields, place) => {
    const key = tasks[number].keys[place];
    if (!key) return [];
    const [mark, text] = verdict([...fields.querySelectorAll("input")].map((input) => input.value).join(" "), key);
    Object.assign(fields.querySelector(".verdict"), { textContent: text, className: `verdict ${mark}` });
    return [mark];
  });
  if (marks.length && marks.every((mark) => mark === "right")) solved.add(number);
  showScore();
}

function showScore() {
  document.getElementById("score").textContent = `Решено: ${solved.size} из ${tasks.length}`;
}

function show(number) {
  sections.forEach((section, place) => (section.hidden = place !== number));
  scrollTo(0, 0);
}

class Match {
  constructor(box, game) {
    Object.assign(this, { game, part: (name) => box.querySelector(name) });
    this.offer(game.starts.filter(([, , isAnswer]) => !isAnswer));
    this.part(".side").append(...game.players.map((name, side) => new Option(name, side)));
    this.part(".start").onchange = this.part(".side").onchange = this.part(".again").onclick = () => this.begin();
    this.part(".undo").onclick = () => this.undo();
    this.part(".hint").onclick = () => (this.part(".advice").textContent = this.advice());
    this.begin();
  }

  offer(starts) {
    const chosen = this.part(".start").value || String(starts[starts.length >> 1][1]);
    this.part(".start").replaceChildren(...starts.map(([title, place]) => new Option(title, place)));
    this.part(".start").value = chosen;
  }

  position(place) {
    const [text, code, best, ...links] = this.game.positions[place];
    const moves = [];
    for (let at = 0; at < links.length; at += 2) {
      const to = links[at + 1];
      moves.push({ to, text: `${this.game.moves[links[at]]} → ${this.game.positions[to][0]}` });
    }
    return { text, code, outcome: code[0], moves, best: moves[best] };
  }

  get here() {
    return this.position(this.played.length ? this.played[this.played.length - 1].to : this.part(".start").value);
  }

  get side() {
    return Number(this.part(".side").value);
  }

  get isPupilsTurn() {
    return this.played.length % 2 === this.side;
  }

  begin() {
    this.played = [];
    this.reply();
  }

  play(move) {
    const here = this.here;
    // The outcome after a move is the opponent's.
    const spoils = here.outcome !== "L" && this.position(move.to).outcome !== this.position(here.best.to).outcome;
    const lost = here.outcome === "W" ? "победу" : "ничью";
    this.played.push({ ...move, note: spoils ? ` Этот ход упускает ${lost}; нужен был ход ${here.best.text}.` : "" });
    this.reply();
  }

  reply() {
    if (!this.isPupilsTurn && this.here.best) this.played.push(this.here.best);
    this.draw();
  }

  undo() {
    do this.played.pop();
    while (!this.isPupilsTurn);
    this.draw();
  }

  advice() {
    const { code, outcome, best } = this.here;
    if (outcome === "L") return `Это позиция ${code}: при правильной игре соперника она проиграна.`;
    return outcome === "W" ? `Это позиция ${code}: выигрывает ход ${best.text}.` : `Ничью сохраняет ход ${best.text}.`;
  }

  draw() {
    const here = this.here;
    const lines = this.played.map((move, turn) => {
      const line = element("li", `${this.game.players[turn % 2]}: ${move.text}.`);
      line.append(element("span", move.note || "", "blunder"));
      return line;
    });
    const buttons = here.moves.map((move) => Object.assign(element("button", move.text), { onclick: () => this.play(move) }));
    const result = (here.outcome === "W") === this.isPupilsTurn ? "Вы выиграли!" : "Выиграл компьютер.";
    this.part("ol").replaceChildren(...lines);
    this.part(".moves").replaceChildren(...buttons);
    this.part(".state").textContent = here.best ? `Позиция ${here.text}. Ваш ход:` : `Игра окончена. ${result}`;
    this.part(".advice").textContent = "";
    this.part(".hint").disabled = !here.best;
    this.part(".undo").disabled = this.played.length <= this.side;
  }
}

document.querySelectorAll(".scripted").forEach((part) => (part.hidden = false));
sections.forEach((section, number) => {
  const form = section.querySelector("form");
  form.onsubmit = (event) => {
    event.preventDefault();
    check(number);
  };
  form.oninput = (event) => (event.target.closest("fieldset").querySelector(".verdict").textContent = "");
  section.querySelector(".back")?.addEventListener("click", () => show(number - 1));
  section.querySelector(".next")?.addEventListener("click", () => show(number + 1));
  const game = tasks[number].game;
  if (game) {
    const match = new Match(section.querySelector(".game"), game);
    section.querySelector(".solution").addEventListener("toggle", () => match.offer(game.starts), { once: true });
  }
});
show(0);
showScore();
