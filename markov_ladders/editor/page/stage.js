// The board under the hand. A drag, two taps and two presses of Enter all pick up and put down.
import { erasing, pickUp, putDown } from "./holding.js";
import { all, byId, oneOf, say } from "./page.js";
import { shade, trace } from "./painting.js";
import { ask, change, view } from "./server.js";
import { chosenEffect } from "./settings.js";
import { boardCells, onSquareChosen, setTabStop } from "./shared.js";

const stage = byId("board");
const board = () => stage.firstElementChild;
let tool = "jump";
let cursor = 1;
let held = null;
let pressedOn = null;
let isPreviewing = false;

export function renderStage(view, { before }) {
  if (view.svg !== before?.svg) {
    const hadFocus = stage.contains(document.activeElement);
    stage.innerHTML = view.svg; // The library has escaped every label.
    const cells = boardCells(board());
    if (!cells.has(cursor)) cursor = 1;
    onSquareChosen(board(), nameOf, moveTo);
    setTabStop(board(), cursor);
    if (hadFocus) cells.get(cursor).focus({ preventScroll: true });
  }
  hold(null);
}

function nameOf(square) {
  const jump = view.jumps.find(([from]) => from === square);
  const what = jump ? jumpInWords(...jump) : view.effects[square];
  return say("square", { square }) + (what ? `: ${what}` : "");
}

const jumpInWords = (from, to) => say(to > from ? "ladder" : "snake", { from, to });

function hold(next) {
  held = next && { ...next, previews: new Map() };
  if (view) showShifts([]);
  if (held?.jump) {
    const asked = held;
    ask("shading", held.jump).then(({ shifts = [] }) => held === asked && showShifts(shifts));
  }
  render();
}

function showShifts(shifts) {
  const isShaded = shifts.some((shift) => shift !== null);
  shade(board(), isShaded ? shifts : []);
  byId("legend").hidden = !isShaded;
}

function moveTo(square) {
  if (square === null || square === cursor) return;
  cursor = square;
  setTabStop(board(), cursor);
  if (!held) return;
  render();
  fetchPreview();
}

// One question at a time, and always about the square that the cursor is now on.
async function fetchPreview() {
  if (isPreviewing || !held || cursor === held.origin || held.previews.has(cursor)) return;
  const [{ previews }, square] = [held, cursor];
  isPreviewing = true;
  previews.set(square, await ask("preview", { change: putDown(held, square) }));
  isPreviewing = false;
  if (held) render();
  fetchPreview();
}

function render() {
  if (!view) return;
  const preview = held?.previews.get(cursor);
  trace(board(), held, cursor, preview?.change);
  byId("caption").classList.toggle("holding", held !== null);
  byId("caption").textContent = held ? outlook(preview) : say(`hint_${tool}`);
}

function outlook(preview) {
  if (cursor === held.origin) return say("hint_held");
  if (preview?.refused) return preview.refused;
  const { from, to } = putDown(held, cursor);
  const what = held.jump ? jumpInWords(from, to) : say("square", { square: to });
  if (!preview) return what;
  return say("preview", { what, mean: preview.value }) + (preview.change && ` (${preview.change})`);
}

// The picture stays as it is until the answer comes, so the old jump does not spring back first.
async function drop() {
  const wanted = cursor !== held.origin && putDown(held, cursor);
  held = null;
  const isDone = wanted && (await change(wanted));
  if (!isDone && !held) hold(null);
}

function use() {
  if (held) drop();
  else if (tool === "erase") change(erasing(view, cursor));
  else if (tool === "special") change({ kind: "special", square: cursor, effect: chosenEffect() });
  else hold(pickUp(view, cursor));
}

function squareAt({ clientX, clientY }) {
  const square = document.elementFromPoint(clientX, clientY)?.dataset.square;
  return square === undefined ? null : +square;
}

stage.addEventListener("pointerdown", (event) => {
  if (event.button !== 0 || !event.isPrimary) return;
  const square = squareAt(event);
  if (square === null) return hold(null);
  stage.setPointerCapture(event.pointerId);
  moveTo(square);
  use();
  pressedOn = held ? square : null;
});

stage.addEventListener("pointermove", (event) => held && event.isPrimary && moveTo(squareAt(event)));

// Letting go where the press began keeps hold, for a second tap. Letting go off the board gives up.
stage.addEventListener("pointerup", (event) => {
  if (!event.isPrimary) return;
  const square = squareAt(event);
  if (held && pressedOn !== null && square !== pressedOn) {
    moveTo(square ?? held.origin);
    drop();
  }
  pressedOn = null;
});

// Otherwise a quick drag counts as a fling, and Chromium swallows the next tap to stop it.
stage.addEventListener("touchmove", (event) => event.preventDefault(), { passive: false });

stage.addEventListener("pointercancel", () => hold(null));

stage.addEventListener("keydown", (event) => {
  if (event.repeat) return;
  if (event.key === "Enter" || event.key === " ") use();
  if (event.key === "Delete" || event.key === "Backspace") change(erasing(view, held?.origin ?? cursor));
});

addEventListener("keydown", (event) => event.key === "Escape" && hold(null));

oneOf(all("[data-tool]"), (button) => {
  tool = button.dataset.tool;
  byId("effect").hidden = tool !== "special";
  hold(null);
});
