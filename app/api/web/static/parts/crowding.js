// Keeps marks from covering each other. Everything here is in pixels.

const GAP = 2;
const RINGS = [0, 7, 14, 21, 28, 38, 50, 64, 80];
const SHIFTS = RINGS.flatMap((radius) => {
  const steps = Math.max(Math.round(radius / 2), 1);
  return Array.from({ length: steps }, (_, step) => {
    const angle = (2 * Math.PI * step) / steps;
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
});

/**
 * For each disc `{x, y, radius}` in turn, the nearest place that is clear of the earlier and the `fixed` ones,
 * or else its own. One that lies within `size` is not pushed out of it.
 */
export function spread(discs, fixed, size) {
  const placed = [...fixed];
  const inside = ({ x, y, radius }) =>
    x >= radius && y >= radius && x + radius <= size.x && y + radius <= size.y;
  const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y) - a.radius - b.radius;
  for (const disc of discs) {
    const around = placed.filter((other) => apart(disc, other) < RINGS.at(-1) + GAP);
    const isFree = (moved) =>
      (inside(moved) || !inside(disc)) && around.every((other) => apart(moved, other) >= GAP);
    placed.push(SHIFTS.map(([x, y]) => ({ ...disc, x: disc.x + x, y: disc.y + y })).find(isFree) ?? disc);
  }
  return placed.slice(fixed.length);
}

/** Hides each label that would cover an obstacle or an earlier label. */
export function hideCrowded(labels, obstacles) {
  const boxOf = (element) => element.getBoundingClientRect();
  const [boxes, taken] = [labels.map(boxOf), obstacles.map(boxOf)];
  boxes.forEach((box, index) => {
    const covers = (other) =>
      box.left < other.right &&
      other.left < box.right &&
      box.top < other.bottom - GAP &&
      other.top + GAP < box.bottom;
    if (!labels[index].classList.toggle("crowded", taken.some(covers))) taken.push(box);
  });
}
