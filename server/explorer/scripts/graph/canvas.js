// The drawing of a graph. It knows nothing of the server or the address.

import { edgeId, familyOf, isEntry, short } from "../keys.js";
import { basisOf, boundOf, brief, clipped, fateOf, isRepair } from "../wording.js";
import { arrange } from "./arrangement.js";
import { graphStyle } from "./style.js";

const LONGEST_LABEL = 30;
const MOST_LABELLED_EDGES = 30;
const MARGIN = 22;
const CLOSEST_FIT = 1.15;
const READABLE = 0.65;

export class Canvas {
  #view;

  constructor(cytoscape, container, { onNode, onEdge, signal }) {
    const style = graphStyle();
    const view = cytoscape({ container, style, minZoom: 0.15, maxZoom: 3, autounselectify: true });
    this.#view = view;
    view.on("tap", "node", (event) => onNode(event.target.id()));
    view.on("tap", "edge", (event) => onEdge(event.target.data("record")));
    view.on("mouseover mouseout", "*", ({ type, target }) => {
      container.classList.toggle("pointing", type === "mouseover");
      container.title = type === "mouseover" ? target.data("tip") : "";
    });
    // The wheel scrolls the page until the graph has the focus.
    view.userZoomingEnabled(false);
    view.on("tapstart", () => container.focus({ preventScroll: true }));
    container.addEventListener("focus", () => view.userZoomingEnabled(true));
    container.addEventListener("blur", () => view.userZoomingEnabled(false));
    view.on("resize", () => signal.aborted || this.fit()); // it is delayed, so it may come after the end
    addEventListener("themechange", () => view.style(graphStyle()), { signal });
    signal.addEventListener("abort", () => view.destroy());
  }

  /** Drops what is gone, adds what is new around the node `origin`, and lays the graph out again. */
  draw(exploration, origin) {
    const view = this.#view;
    view.remove(
      view.elements().filter((one) => !exploration.nodes.has(one.id()) && !exploration.edges.has(one.id())),
    );
    const isNew = (element) => !view.hasElementWithId(element.data.id);
    const centre = origin ? view.getElementById(origin).position() : { x: 0, y: 0 };
    const nodes = [...exploration.nodes.values()].map((node) => nodeElement(node, exploration));
    const added = view.add(nodes.filter(isNew).map((node) => ({ ...node, position: { ...centre } })));
    view.add([...exploration.edges.values()].map(edgeElement).filter(isNew));
    for (const { data } of nodes) view.getElementById(data.id).data("label", data.label);
    view.edges().toggleClass("labelled", view.edges().length <= MOST_LABELLED_EDGES);
    place(view, added);
    this.fit();
    if (origin && view.zoom() < READABLE) view.zoom(READABLE).center(view.getElementById(origin));
  }

  /** Marks a node or an edge by its id, and brings it into view. */
  choose(id) {
    const view = this.#view;
    view.elements().removeClass("chosen near");
    const element = view.getElementById(id).addClass("chosen");
    const edges = element.connectedEdges();
    edges.toggleClass("near", edges.length <= MOST_LABELLED_EDGES);
    const [box, seen] = [element.boundingBox(), view.extent()];
    if (box.x2 < seen.x1 || box.x1 > seen.x2 || box.y2 < seen.y1 || box.y1 > seen.y2) view.center(element);
  }

  zoom(factor) {
    const renderedPosition = { x: this.#view.width() / 2, y: this.#view.height() / 2 };
    this.#view.zoom({ level: this.#view.zoom() * factor, renderedPosition });
  }

  fit() {
    this.#view.fit(undefined, MARGIN);
    if (this.#view.zoom() > CLOSEST_FIT) this.#view.zoom(CLOSEST_FIT).center();
  }
}

function nodeElement(node, exploration) {
  const hidden = exploration.hiddenAt(node.key);
  const label = [
    clipped(isEntry(node.key) ? node.title : short(node.key), LONGEST_LABEL),
    fateOf(node) && `(${node.status})`,
    hidden && `+${hidden}`,
  ];
  const classes = [
    familyOf(node.key),
    exploration.seeds.includes(node.key) && "seed",
    fateOf(node) && "unshipped",
  ];
  const data = { id: node.key, label: label.filter(Boolean).join(" "), tip: node.title };
  return { group: "nodes", data, classes: classes.filter(Boolean) };
}

function edgeElement(edge) {
  const basis = ["stated", "taxonomy"].includes(edge.basis) ? "" : basisOf(edge);
  const label = [brief(edge.relation) + boundOf(edge), basis].filter(Boolean).join(" · ");
  const data = {
    id: edgeId(edge),
    source: edge.subject,
    target: edge.object,
    label,
    tip: edge.evidence[0]?.quote ?? label,
    record: edge,
  };
  return { group: "edges", data, classes: [edge.basis, isRepair(edge) && "repair"].filter(Boolean) };
}

function place(view, added) {
  const boxOf = (node) => ({
    ...node.position(),
    width: node.width(),
    height: node.height(),
    isNew: added.has(node),
    neighbours: [],
  });
  const boxes = new Map(view.nodes().map((node) => [node.id(), boxOf(node)]));
  for (const edge of view.edges().toArray()) {
    const [subject, object] = ["source", "target"].map((end) => boxes.get(edge.data(end)));
    subject.neighbours.push(object);
    object.neighbours.push(subject);
  }
  arrange([...boxes.values()], { width: view.width() - 2 * MARGIN, height: view.height() - 2 * MARGIN });
  view.nodes().positions((node) => boxes.get(node.id()));
}
