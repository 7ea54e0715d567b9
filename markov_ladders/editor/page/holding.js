// What is picked up from a square, and the change that putting it down asks for.
// Whether that change is legal is for the server to say.

// A held jump keeps one end, `from` or `to`. `lift` is the start of the jump that it replaces.
export function pickUp(view, square) {
  const starting = view.jumps.find(([from]) => from === square);
  const ending = view.jumps.find(([, to]) => to === square);
  if (starting) return { origin: square, jump: { lift: square, to: starting[1] } };
  if (square in view.effects) return { origin: square };
  if (ending) return { origin: square, jump: { lift: ending[0], from: ending[0] } };
  return { origin: square, jump: { from: square } };
}

export function putDown({ origin, jump }, square) {
  return jump ? { kind: "jump", from: square, to: square, ...jump } : { kind: "move-special", from: origin, to: square };
}

// Either end of a jump erases it.
export function erasing(view, square) {
  return { kind: "erase", square: pickUp(view, square).jump?.lift ?? square };
}
