// The chart's measures, and the way of each link between the cards.

export const CARD = { width: 144, height: 84 };
export const AXIS_HEIGHT = 52;
export const GAP = { across: 88, down: 22 };
const SIDE = 18;
const LABEL_HEIGHT = 22;

export const left = (column) => SIDE + column * (CARD.width + GAP.across);
export const top = (lane) => AXIS_HEIGHT + GAP.down + lane * (CARD.height + GAP.down);
export const widthOf = (columns) => left(columns) - GAP.across + SIDE;

const middle = (lane) => top(lane) + CARD.height / 2;
const bend = (x, from, to) =>
  `C${x + GAP.across / 2},${from} ${x + GAP.across / 2},${to} ${x + GAP.across},${to}`;

/** For each link, its SVG path from early to late, and a place for its label that no other label has. */
export function routesOf({ places, links }) {
  const byLane = Map.groupBy(places, (place) => place.lane);
  const labels = new Set();
  return links.map(({ early, late }) => {
    const [start, end] = [left(early.column) + CARD.width, left(late.column)];
    const [from, to] = [middle(early.lane), middle(late.lane)];
    const isClear = (lane) =>
      !byLane.get(lane).some(({ column }) => early.column < column && column < late.column);
    let path = `M${start},${from} ${bend(start, from, to)}`;
    let y = (from + to) / 2;
    if (late.column > early.column + 1) {
      // It runs along either end's lane or, if cards stand in both, in the space between two lanes.
      const lane = [early.lane, late.lane].find(isClear);
      y = lane === undefined ? top(late.lane) - GAP.down / 2 : middle(lane);
      path = `M${start},${from} ${bend(start, from, y)} H${end - GAP.across} ${bend(end - GAP.across, y, to)}`;
    }
    const x = (start + end) / 2;
    while (labels.has(`${x} ${y}`)) y += LABEL_HEIGHT;
    labels.add(`${x} ${y}`);
    return { path, x, y };
  });
}
