// What is drawn over the board while something is held.
import { addSvg, boardCells, cellCentre } from "./shared.js";

// Blue makes the game shorter, and orange longer. The deepest colour is the largest change.
export function shade(board, shifts) {
  const largest = Math.max(...shifts.map((shift) => Math.abs(shift ?? 0)), 1e-9);
  board.classList.toggle("shaded", shifts.length > 0);
  for (const [square, cell] of boardCells(board)) {
    const shift = shifts[square] ?? null;
    const lightness = 100 - 45 * Math.sqrt(Math.abs(shift) / largest);
    cell.style.fill = !shifts.length ? "" : shift === null ? "#ddd" : `hsl(${shift < 0 ? 202 : 26} 85% ${lightness}%)`;
  }
}

// A line from the fixed end to the cursor, with `label` on the cursor's square.
export function trace(board, held, cursor, label) {
  board.querySelector(".overlay")?.remove();
  for (const jump of board.querySelectorAll("[data-from]")) {
    jump.classList.toggle("lifted", +jump.dataset.from === held?.jump?.lift);
  }
  if (!held) return;
  const cells = boardCells(board);
  const [from, to] = [held.jump?.from ?? held.jump?.to ?? held.origin, cursor].map((square) => cellCentre(cells.get(square)));
  const overlay = addSvg(board, "g", { class: "overlay" });
  addSvg(overlay, "line", { x1: from.x, y1: from.y, x2: to.x, y2: to.y });
  addSvg(overlay, "circle", { class: "anchor", cx: from.x, cy: from.y, r: 15 });
  addSvg(overlay, "rect", { class: "chosen", x: to.x - 46, y: to.y - 46, width: 92, height: 92 });
  if (label) addSvg(overlay, "text", { x: to.x, y: to.y + 18, "font-size": Math.min(32, 170 / label.length) }, label);
}
