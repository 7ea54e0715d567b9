"use strict";
// No rule of the game is written here: every move and every chance is looked up in `data`.
const data = JSON.parse(document.getElementById("data").textContent);
const model = data.model;
const byId = (id) => document.getElementById(id);
const board = document.querySelector(".board");
const cells = new Map([...board.querySelectorAll("[data-square]")].map((cell) => [+cell.dataset.square, cell]));
const plainFills = new Map([...cells].map(([square, cell]) => [square, cell.getAttribute("fill")]));

const say = (key, values = {}) => data.say[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const fixed = (value, places) => value.toFixed(places).replace(".", data.marks[0]);
const grouped = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, data.marks[1]);
const percent = (parts, places = 2) => `${fixed((100 * parts) / data.parts, places)}%`;

function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS(board.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// The board

const overlay = add(board, "g", { id: "overlay" });

function shade(chances) {
  const most = Math.max(1, ...chances.map(([square, parts]) => (square === data.last ? 0 : parts)));
  overlay.replaceChildren();
  board.classList.toggle("shaded", chances.length > 0);
  for (const [square, cell] of cells) cell.setAttribute("fill", chances.length ? "#fff" : plainFills.get(square));
  for (const [square, parts] of chances) {
    const depth = Math.sqrt(square === data.last ? parts / data.parts : parts / most);
    cells.get(square)?.setAttribute("fill", `hsl(202 85% ${97 - 52 * depth}%)`);
    const [x, y] = data.centres[square];
    if (parts >= data.parts / 2000) add(overlay, "text", { x, y: y + 18 }, percent(parts, 1));
  }
}

// Probability, turn by turn

let timer = null;

function showTurn() {
  const turn = +byId("turn").value;
  const frame = data.film[turn];
  shade(turn ? frame.map((parts, square) => [square, parts]).filter(([, parts]) => parts) : []);
  byId("flow-status").textContent = say("flow_status", { turn, chance: percent(frame[data.last]) });
}

function pause() {
  timer = clearInterval(timer) ?? null;
  byId("play").textContent = say("play");
}

byId("turn").addEventListener("input", () => {
  pause();
  showTurn();
});
byId("play").addEventListener("click", () => {
  const slider = byId("turn");
  if (timer !== null) return pause();
  if (slider.value === slider.max) slider.value = 0;
  byId("play").textContent = say("pause");
  timer = setInterval(() => {
    slider.stepUp();
    showTurn();
    if (slider.value === slider.max) pause();
  }, Math.max(150, Math.min(700, 25000 / data.film.length)));
});

// One square

function describe(square) {
  const over = square === data.last || data.traps.includes(square);
  const turns = data.turnsLeft[square];
  let key = turns === null ? "square_maybe" : "square_status";
  if (over) key = square === data.last ? "square_last" : "square_trap";
  const status = say(key, { square, turns, chance: data.finish[square] });
  byId("square-status").textContent = `${status} ${data.notes[square] ?? ""}`.trim();
  const next = over ? [] : data.nextTurns[square];
  const likeliest = [...next].sort((a, b) => b[1] - a[1]).slice(0, 12).sort((a, b) => a[0] - b[0]);
  const squares = likeliest.map(([to, parts]) => `${to}\u00a0(${percent(parts)})`).join("; ");
  byId("square-next").textContent = over ? "" : say(next.length > 12 ? "next_likeliest" : "next", { squares });
  for (const [other, cell] of cells) cell.setAttribute("tabindex", other === square ? 0 : -1);
  return next;
}

function choose(square) {
  pause();
  byId("square").value = square;
  shade(describe(square));
  const [x, y] = data.centres[square];
  add(overlay, "rect", { class: "chosen", x: x - 46, y: y - 46, width: 92, height: 92 });
}

const ARROWS = { ArrowLeft: [-100, 0], ArrowRight: [100, 0], ArrowUp: [0, -100], ArrowDown: [0, 100] };
board.setAttribute("role", "group");
for (const [square, cell] of cells) {
  cell.setAttribute("role", "button");
  cell.setAttribute("aria-label", `${say("square")} ${square}`);
  cell.addEventListener("click", () => choose(square));
  cell.addEventListener("focus", () => choose(square));
  cell.addEventListener("keydown", (event) => {
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const [x, y] = data.centres[square].map((at, axis) => at + ARROWS[event.key][axis]);
    cells.get(data.centres.findIndex((at) => at[0] === x && at[1] === y))?.focus();
  });
}
byId("square").addEventListener("input", ({ target }) => {
  if (target.value !== "" && target.validity.valid) choose(+target.value);
});

// Games

const newGame = () => ({ state: model?.start, turns: 0 });
const isOver = (game) => !model.playing[game.state];
let game = newGame();
let tally;

// Makes one move, and returns the sentence that tells it.
function step(game) {
  const moves = model.moves[game.state];
  let index = 0;
  for (let draw = Math.random(); index < moves.length - 1; index++) {
    if ((draw -= moves[index][0]) < 0) break;
  }
  const [, next, endsTurn, sentence] = moves[index];
  game.turns += endsTurn;
  game.state = next;
  return model.sentences[sentence];
}

function record({ state, turns }) {
  tally.games++;
  if (state !== model.goal) return;
  tally.finished++;
  tally.turns += turns;
  const bin = data.bins.findIndex(([low, high]) => low <= turns && turns <= high);
  if (bin >= 0) tally.counts[bin]++;
}

function drawChart() {
  const chart = byId("chart");
  const shares = tally.counts.map((count) => count / (tally.games || 1));
  const top = 1.15 * Math.max(...data.bins.map((bin) => bin[2]), ...shares);
  const x = (index) => 62 + (570 * index) / data.bins.length;
  const y = (share) => 220 - (210 * share) / top;
  const rise = [1, 2, 5, 10].map((digit) => digit * 10 ** Math.floor(Math.log10(top / 5))).find((gap) => top / gap <= 5);
  chart.replaceChildren();
  for (let share = 0; share <= top; share += rise) {
    add(chart, "line", { class: "axis", x1: 62, x2: 632, y1: y(share), y2: y(share) });
    const places = Math.min(Math.max(0, -Math.floor(Math.log10(100 * rise) + 1e-9)), 20);
    add(chart, "text", { x: 56, y: y(share) + 5, "text-anchor": "end" }, percent(share * data.parts, places));
  }
  shares.forEach((share, index) => {
    add(chart, "rect", { class: "sample", x: x(index), y: y(share), width: x(1) - x(0) - 0.6, height: 220 - y(share) });
    if (index % Math.ceil(shares.length / 10) === 0) {
      add(chart, "text", { x: x(index + 0.5), y: 240, "text-anchor": "middle" }, grouped(data.bins[index][0]));
    }
  });
  const points = data.bins.map((bin, index) => `${x(index)},${y(bin[2])} ${x(index + 1)},${y(bin[2])}`);
  add(chart, "polyline", { class: "exact", points: points.join(" ") });
  add(chart, "text", { x: 347, y: 264, "text-anchor": "middle" }, say("chart_turns"));
}

function showTally() {
  if (!data.bins.length) return;
  drawChart();
  const key = tally.finished === tally.games ? "tally" : "tally_finished";
  const values = { games: grouped(tally.games), finished: grouped(tally.finished), exact: data.mean };
  const mean = tally.finished ? fixed(tally.turns / tally.finished, 2) : "–";
  byId("tally").textContent = tally.games ? say(key, { ...values, mean }) : say("no_games");
}

function reset() {
  game = newGame();
  tally = { games: 0, finished: 0, turns: 0, counts: data.bins.map(() => 0) };
  byId("play-status").textContent = "";
  showTally();
}

byId("roll").addEventListener("click", () => {
  pause();
  if (isOver(game)) game = newGame();
  const [from, turn] = [model.squares[game.state], game.turns + 1];
  const move = step(game);
  const to = model.squares[game.state];
  let text = say("moved", { turn, from, move });
  if (isOver(game)) {
    text += ` ${say(game.state === model.goal ? "won" : "lost", { turns: game.turns })}`;
    record(game);
    showTally();
  }
  byId("play-status").textContent = text;
  shade([]);
  add(overlay, "circle", { class: "token", cx: data.centres[to][0], cy: data.centres[to][1] + 8, r: 24 });
});

for (const button of document.querySelectorAll("[data-games]")) {
  const count = +button.dataset.games;
  button.textContent = say("play_games", { count: grouped(count) });
  button.disabled = !data.bins.length;
  button.addEventListener("click", () => {
    for (let played = 0; played < count; played++) {
      const quick = newGame();
      while (!isOver(quick)) step(quick);
      record(quick);
    }
    showTally();
  });
}
byId("reset").addEventListener("click", reset);

if (!data.bins.length) {
  byId("chart").style.display = byId("chart").nextElementSibling.style.display = "none";
  byId("tally").textContent = say(model ? "unplayable" : "too_many_moves");
  byId("roll").disabled = !model;
}
reset();
describe(data.start);
showTurn();
