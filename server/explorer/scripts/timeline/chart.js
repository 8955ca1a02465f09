// A thread on a time axis. Each edge's label is a button that shows its sentence.

import { amend, href } from "../address.js";
import { el, fill, svg } from "../dom.js";
import { edgeId, short } from "../keys.js";
import { edgeInFull } from "../parts/edges.js";
import { active, basisOf, brief, count, daysBetween, fateOf, isRepair } from "../wording.js";
import { UNDATED, layOut } from "./layout.js";
import { AXIS_HEIGHT, CARD, GAP, left, routesOf, top, widthOf } from "./routes.js";

const px = (measures) => Object.fromEntries(Object.entries(measures).map(([name, n]) => [name, `${n}px`]));

export function timeline(thread, chosenId) {
  const layout = layOut(thread);
  const size = { width: widthOf(layout.columns), height: top(layout.lanes) };
  const sentence = el("div.sentence", { "aria-live": "polite" });
  const routes = routesOf(layout);
  const wires = layout.links.map((link, index) => wire(link, routes[index], pick));
  const leading = Map.groupBy(wires, (one) => one.late);

  function choose(chosen) {
    for (const one of wires) {
      one.line.classList.toggle("chosen", one === chosen);
      one.label.setAttribute("aria-pressed", one === chosen);
    }
    fill(sentence, edgeInFull(chosen.edge));
  }

  function pick(chosen) {
    choose(chosen);
    amend({ edge: edgeId(chosen.edge) });
    sentence.scrollIntoView({ block: "nearest" });
  }

  const linked = wires.find(({ edge }) => edgeId(edge) === chosenId);
  if (wires.length) choose(linked ?? wires.find(({ edge }) => isRepair(edge)) ?? wires[0]);
  const chart = el(
    "div.chart",
    { style: px(size) },
    layout.moments.map((moment, index) => tick(moment, layout.moments[index - 1])),
    svg(
      "svg",
      { ...size, "aria-hidden": "true" },
      wires.map((one) => one.line),
    ),
    // In this order the Tab key goes through time, and meets a step's edges right after it.
    layout.places.map((place) => [card(place), leading.get(place)?.map((one) => one.label)]),
  );
  const scroller = el("div.scroller", chart);
  // Once it is on the page, a wide chart scrolls to the edge that the address names, or to the first date.
  requestAnimationFrame(() => {
    const { column } = layout.places.find((place) => place.isDated) ?? layout.places[0];
    if (linked) scroller.scrollLeft = linked.label.offsetLeft - scroller.clientWidth / 2;
    else if (left(column) + CARD.width > scroller.clientWidth) scroller.scrollLeft = left(column) - left(0);
  });
  return el(
    "section.panel.timeline",
    { "aria-label": "Time axis" },
    scroller,
    wires.length > 0 && sentence,
    legend(thread.edges),
  );
}

function tick({ label, date, column, span }, previous) {
  const start = Math.max(left(column) - GAP.across / 2, 0);
  const days = daysBetween(previous?.date, date);
  const style = px({ left: start, minWidth: left(column + span) - GAP.across / 2 - start });
  return el(
    label === UNDATED ? "div.moment.undated" : "div.moment",
    { style },
    el(
      "p",
      { style: px({ height: AXIS_HEIGHT, paddingLeft: left(column) - start }) },
      el("strong", label),
      days > 0 && el("span.faint", `+${count(days, "day")}`),
    ),
  );
}

function card({ step, column, lane, astray }) {
  const [key] = step.keys;
  const remark = fateOf(step) || basisOf(step);
  const title = step.title === key ? "Cited, but not described" : step.title;
  return el(
    `a.step.${step.basis ?? ""}.${fateOf(step) && "unshipped"}`,
    { href: key && href("show", { key }), title, style: px({ left: left(column), top: top(lane), ...CARD }) },
    el("strong", key ? short(key) : "Passage", step.keys.length > 1 && ` +${step.keys.length - 1}`),
    el("span", title),
    remark && el("em", remark),
    astray && el("em", astray.toLowerCase()),
  );
}

function wire({ edge, early, late, pointsBack }, { path, x, y }, pick) {
  const look = `${edge.basis}.${isRepair(edge) ? "repair" : ""}`;
  const [tip, lane, way] = pointsBack
    ? [left(early.column) + CARD.width, early.lane, 1]
    : [left(late.column), late.lane, -1];
  const onclick = () => pick(made);
  const line = svg(
    `g.wire.${look}`,
    { onclick },
    svg("path.reach", { d: path }),
    svg("path.line", { d: path }),
    svg("path.head", { d: `M${tip + way},${top(lane) + CARD.height / 2} l${7 * way},-4 v8 z` }),
  );
  const words = [short(edge.subject), active(edge.relation), short(edge.object), basisOf(edge)]
    .join(" ")
    .trim();
  const label = el(
    `button.relation.${look}`,
    { type: "button", onclick, "aria-label": words, style: px({ left: x, top: y }) },
    brief(edge.relation),
    edge.basis === "inferred" && "?",
  );
  const made = { edge, late, line, label };
  return made;
}

function legend(edges) {
  const has = (basis) => edges.some((edge) => edge.basis === basis);
  return el(
    "ul.legend",
    el("li.stroke.repair", "Fixes or reverts"),
    el("li.stroke", "Other stated edge"),
    el("li.stroke.inferred", "Inferred: an edge, or a step's place in this thread"),
    has("manual") && el("li.stroke.manual", "Added by hand"),
    el("li.hint", "An arrow points at what was fixed or continued. Choose its label to read the sentence."),
  );
}
