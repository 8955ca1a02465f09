// Where the steps of a thread stand: time runs along the columns, and each chain keeps to its own lanes.

import { versionOf } from "../keys.js";

export const UNDATED = "No date";
const OPEN = "Still open";

/**
 * Gives `{places, moments, links, columns, lanes}`. A moment is a date or a release, and spans as many
 * columns as its longest chain needs. A link joins its `early` and `late` place.
 */
export function layOut({ steps, edges }) {
  const places = steps.map((step, index) => ({ step, index }));
  const byKey = new Map(places.flatMap((place) => place.step.keys.map((key) => [key, place])));
  const links = edges.flatMap((edge) => {
    const ends = [byKey.get(edge.subject), byKey.get(edge.object)];
    if (!ends[0] || !ends[1] || ends[0] === ends[1]) return [];
    const [early, late] = ends.toSorted((a, b) => a.index - b.index);
    return [{ edge, early, late, pointsBack: late === ends[0] }];
  });
  const arriving = Map.groupBy(links, (link) => link.late);
  const parentsOf = (place) => (arriving.get(place) ?? []).map((link) => link.early);
  const moments = assignColumns(places, parentsOf);
  const lanes = assignLanes(chainsOf(places, links), parentsOf);
  const last = moments.at(-1);
  return { places, moments, links, lanes, columns: last.column + last.span };
}

function momentOf(step) {
  return step.date ?? (step.releases[0] ? `v${versionOf(step.releases[0])}` : UNDATED);
}

/**
 * The steps keep the order that they came in, and each date has one heading. A step that cannot open the next
 * moment stands in the present one, and is `astray`: its card gives its own time.
 */
function assignColumns(places, parentsOf) {
  const moments = [];
  for (const place of places) {
    const { step } = place;
    const [label, last] = [
      step.status === "open" && step.type !== "issue" ? OPEN : momentOf(step),
      moments.at(-1),
    ];
    const isPast = moments.some((one) => one.label === label || (label === step.date && one.date > label));
    if (!last || !(isPast || label === UNDATED)) {
      const date = label === step.date ? label : null;
      moments.push({ label, date, column: last ? last.column + last.span : 0, span: 1 });
    }
    const moment = moments.at(-1);
    place.astray = moment.label !== label && label;
    place.isDated = !place.astray && label !== UNDATED;
    place.column = Math.max(moment.column, ...parentsOf(place).map((parent) => parent.column + 1));
    moment.span = Math.max(moment.span, place.column - moment.column + 1);
  }
  return moments;
}

function chainsOf(places, links) {
  const leaders = new Map(places.map((place) => [place, place]));
  const leaderOf = (place) => {
    while (leaders.get(place) !== place) place = leaders.get(place);
    return place;
  };
  for (const { early, late } of links) leaders.set(leaderOf(late), leaderOf(early));
  return [...Map.groupBy(places, leaderOf).values()];
}

/** A step continues the lane of its latest parent that is still last in it. Chains share lanes if they fit. */
function assignLanes(chains, parentsOf) {
  const busyUntil = [];
  const startOf = (chain) => Math.min(...chain.map((place) => place.column));
  const isDated = (chain) => chain.every((place) => place.isDated);
  for (const chain of chains.toSorted((a, b) => isDated(b) - isDated(a) || startOf(a) - startOf(b))) {
    const tips = [];
    for (const place of chain) {
      const free = parentsOf(place).filter((parent) => tips[parent.lane] === parent);
      place.lane = free.toSorted((a, b) => b.index - a.index)[0]?.lane ?? tips.length;
      tips[place.lane] = place;
    }
    const [start, end] = [startOf(chain), Math.max(...chain.map((place) => place.column))];
    let top = 0;
    while (tips.some((_, lane) => busyUntil[top + lane] >= start)) top += 1;
    tips.forEach((_, lane) => (busyUntil[top + lane] = end));
    for (const place of chain) place.lane += top;
  }
  return busyUntil.length;
}
