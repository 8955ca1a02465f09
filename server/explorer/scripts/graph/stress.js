// Stress layout of a connected graph: any two points are moved, in shrinking steps, towards a distance that
// equals the number of edges between them.

const ROUNDS = 60;
const STEP = { afresh: 40, adjusting: 1.5, last: 0.03 };
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** New places for `start` (`{x, y, isNew}`), where `neighbours[i]` holds the indices that point i is joined to. */
export function relax(start, neighbours) {
  const points = start.map(({ x, y, isNew }, index) => {
    const [radius, angle] = [isNew ? 0.8 : 0, 2 * Math.PI * GOLDEN_RATIO * index];
    return { x: x + radius * Math.cos(angle), y: y + radius * Math.sin(angle) };
  });
  const pairs = pairsOf(points, neighbours);
  const firstStep = start.every((point) => point.isNew) ? STEP.afresh : STEP.adjusting;
  for (let round = 0; round < ROUNDS; round += 1) {
    const step = firstStep * (STEP.last / firstStep) ** (round / (ROUNDS - 1));
    for (const { a, b, distance } of pairs) {
      const [dx, dy] = [a.x - b.x, a.y - b.y];
      const length = Math.sqrt(dx * dx + dy * dy) || 1;
      const share = (Math.min(step / distance ** 2, 1) * (length - distance)) / length / 2;
      a.x -= dx * share;
      a.y -= dy * share;
      b.x += dx * share;
      b.y += dy * share;
    }
  }
  return points;
}

function pairsOf(points, neighbours) {
  const pairs = points.flatMap((a, first) => {
    const hops = new Map([[first, 0]]);
    for (const [index, distance] of hops) {
      for (const next of neighbours[index]) if (!hops.has(next)) hops.set(next, distance + 1);
    }
    return points.slice(0, first).map((b, second) => ({ a, b, distance: hops.get(second) }));
  });
  // Taken point by point, the moves would favour the last points.
  const scrambled = pairs.map((pair, index) => ({ ...pair, turn: (index * GOLDEN_RATIO) % 1 }));
  return scrambled.sort((one, other) => one.turn - other.turn);
}
