// The tabs. Each is told, when it is opened, of the task that was last solved.
import { $, $$, announceFilled } from "./dom.js";
import "./forms.js";
import "./moves.js";
import { held } from "./memory.js";
import "./roving.js";
import * as solve from "./solve.js";
import * as see from "./see.js";
import * as play from "./play.js";
import * as classes from "./class.js";
import * as sql from "./sql.js";

const TABS = { "#see": see, "#play": play, "#class": classes, "#sql": sql };

function showTab() {
  const task = held.get("task");
  document.body.classList.toggle("has-task", task !== null);
  for (const title of $$(".task-title")) title.textContent = task?.title ?? "";
  const links = $$("nav a");
  const current = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    link.ariaCurrent = link === current ? "page" : null;
    $(`#tab-${link.hash.slice(1)}`).hidden = link !== current;
  }
  TABS[current.hash]?.open(task);
}

addEventListener("hashchange", showTab);
addEventListener("solved", showTab);
announceFilled(document.body);
solve.resume();
classes.resume();
showTab();
