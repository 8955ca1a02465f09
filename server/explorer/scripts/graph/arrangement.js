// Where nodes stand. Cytoscape's own force layout piles wide labels on each other, so each connected part is
// laid out by stress instead, and the parts are packed in rows. Nothing is left to chance, so a shared link
// gives the same picture.

import { relax } from "./stress.js";

const EDGE = { x: 190, y: 84 }; // labels are wide, so an edge is longer across than down
const SPACE = { x: 14, y: 12, parts: 26 };
const MOST_STRETCH = 1.5;
const TURNS = 12;
const MOST_TURNED_NODES = 40;
const STOPS_ON_AN_EDGE = [0.25, 0.35, 0.5, 0.65, 0.75];

/**
 * Moves `boxes` (`{x, y, width, height, isNew, neighbours: [box]}`) to suit a `frame`'s width and height.
 * A part that was drawn before changes little, so that the reader still recognises it.
 */
export function arrange(boxes, frame) {
  const parts = partsOf(boxes);
  for (const part of parts) {
    const isNew = part.every((box) => box.isNew);
    const start = part.map(({ x, y, isNew }) => ({ x: x / EDGE.x, y: y / EDGE.y, isNew }));
    const points = relax(
      start,
      part.map((box) => box.neighbours.map((other) => part.indexOf(other))),
    );
    const turns = isNew && part.length <= MOST_TURNED_NODES ? TURNS : 1;
    const angles = Array.from({ length: turns }, (_, turn) => (Math.PI * turn) / turns);
    const cost = (angle) => clutterOf(turned(part, points, angle), frame);
    turned(part, points, turns > 1 ? leastBy(angles, cost) : 0);
  }
  const rowWidths = [0.75, 1, 1.25, 1.5, 2, 3, 4].map((times) => times * frame.width);
  pack(
    parts,
    leastBy(rowWidths, (width) => shrinkage(pack(parts, width), frame)),
  );
  spread(boxes, frame);
}

/** Uses the room that is left in one direction. Boxes only move apart. */
function spread(boxes, frame) {
  const bounds = boundsOf(boxes);
  const scale = Math.max(shrinkage(bounds, frame), 1);
  const [across, down] = ["width", "height"].map((side) =>
    Math.min((scale * frame[side]) / bounds[side], MOST_STRETCH),
  );
  for (const box of boxes) Object.assign(box, { x: box.x * across, y: box.y * down });
}

function leastBy(options, cost) {
  const costs = options.map(cost);
  return options[costs.indexOf(Math.min(...costs))];
}

/** The largest first. */
function partsOf(boxes) {
  const [parts, left] = [[], new Set(boxes)];
  for (const first of left) {
    const part = new Set([first]);
    for (const box of part) {
      left.delete(box);
      for (const other of box.neighbours) part.add(other);
    }
    parts.push([...part]);
  }
  return parts.sort((a, b) => b.length - a.length);
}

function turned(part, points, angle) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  points.forEach(({ x, y }, index) => {
    Object.assign(part[index], { x: (x * cos - y * sin) * EDGE.x, y: (x * sin + y * cos) * EDGE.y });
  });
  return separated(part);
}

/** From the middle outwards, each box moves up or down until it is clear of those already placed. */
function separated(boxes) {
  const middle = boxes.reduce((sum, box) => sum + box.y, 0) / boxes.length;
  const placed = [];
  for (const box of boxes.toSorted((a, b) => Math.abs(a.y - middle) - Math.abs(b.y - middle))) {
    const way = box.y < middle ? -1 : 1;
    const inLine = placed.filter(
      (other) => Math.abs(other.x - box.x) < (other.width + box.width) / 2 + SPACE.x,
    );
    for (const other of inLine.sort((a, b) => way * (a.y - b.y))) {
      const room = (other.height + box.height) / 2 + SPACE.y;
      if (Math.abs(other.y - box.y) < room) box.y = other.y + way * room;
    }
    placed.push(box);
  }
  return boxes;
}

/** How much of the edges is hidden under boxes; among equals, how badly the part fits. */
function clutterOf(part, frame) {
  const isCovered = ({ x, y }) =>
    part.some((box) => Math.abs(box.x - x) < box.width / 2 + 6 && Math.abs(box.y - y) < box.height / 2 + 6);
  const along = (a, b) =>
    STOPS_ON_AN_EDGE.map((t) => ({ x: a.x + (b.x - a.x) * t, y: a.y + (b.y - a.y) * t }));
  const stops = part.flatMap((box) => box.neighbours.flatMap((other) => along(box, other)));
  return stops.filter(isCovered).length + 20 * shrinkage(boundsOf(part), frame);
}

const shrinkage = ({ width, height }, frame) => Math.max(width / frame.width, height / frame.height);

function boundsOf(boxes) {
  const [left, right] = [-1, 1].map(
    (way) => way * Math.max(...boxes.map((box) => way * box.x + box.width / 2)),
  );
  const [top, bottom] = [-1, 1].map(
    (way) => way * Math.max(...boxes.map((box) => way * box.y + box.height / 2)),
  );
  return { left, top, width: right - left, height: bottom - top };
}

/** Centred rows of parts. Gives the bounds of the whole. */
function pack(parts, rowWidth) {
  const rows = [];
  for (const part of parts) {
    const bounds = boundsOf(part);
    let row = rows.find(({ width }) => width + bounds.width <= rowWidth);
    if (!row) rows.push((row = { width: 0, height: 0, members: [] }));
    row.members.push({ part, bounds, offset: row.width });
    row.width += bounds.width + SPACE.parts;
    row.height = Math.max(row.height, bounds.height);
  }
  let top = 0;
  for (const { width, height, members } of rows) {
    for (const { part, bounds, offset } of members) {
      for (const box of part) {
        box.x += offset - width / 2 - bounds.left;
        box.y += top + (height - bounds.height) / 2 - bounds.top;
      }
    }
    top += height + SPACE.parts;
  }
  return boundsOf(parts.flat());
}
