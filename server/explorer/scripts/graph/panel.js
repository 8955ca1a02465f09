// The neighbourhood of some keys, as a graph that grows on a click or a key. Its state is kept in the address.

import { amend, current } from "../address.js";
import { announce, el, fill } from "../dom.js";
import { FAMILIES, edgeId } from "../keys.js";
import { edgeInFull } from "../parts/edges.js";
import { failure } from "../parts/notices.js";
import { count } from "../wording.js";
import { Canvas } from "./canvas.js";
import { Exploration } from "./exploration.js";
import { chooser, nodeDetails, nodeList, spoken } from "./inspector.js";
import { loadCytoscape } from "./library.js";

const ZOOM_STEP = 1.3;
const MOST_REPLAYED = 50;
const STROKES = { inferred: "Inferred", observed: "Observed in the code", manual: "Added by hand" };
const HELP = "Click a node to expand it, or an edge to read its sentence. Keys: arrows and Enter.";

/** `content`, with the graph around `keys` beside it. The text does not wait for the graph. */
export function besideGraph(content, keys, signal) {
  if (keys.length === 0) return content;
  const panel = new Panel(signal);
  panel.run(() => panel.start(keys));
  // On a narrow screen the graph stands under all the text.
  const text = el("div", { tabindex: -1 });
  fill(text, jump("Go to the graph ↓", panel.element), content);
  panel.element.append(jump("Back to the text ↑", text));
  return el("div.split", text, panel.element);
}

function jump(words, target) {
  const onclick = () => {
    target.focus({ preventScroll: true });
    target.scrollIntoView();
  };
  return el("button.plain.jump", { type: "button", onclick }, words);
}

class Panel {
  #signal;
  #exploration;
  #canvas;
  #chosen;
  #undoer;
  #legend = el("ul.legend");
  #queue = Promise.resolve();
  #size = el("span.faint.size");
  #inspector = el("div.inspector", { tabindex: -1 }, el("p.faint", HELP));
  #outline = el("div");
  #surface = el("div.canvas", {
    tabindex: 0,
    role: "application",
    "aria-label": `Graph. ${HELP}`,
    onkeydown: (event) => this.#onKey(event),
  });

  constructor(signal) {
    this.#signal = signal;
    this.#exploration = new Exploration(signal);
    const tool = (words, label, onclick) =>
      el("button.button", { type: "button", "aria-label": label, onclick }, words);
    this.#undoer = tool("Undo", "Undo the last expansion", () => this.#undo());
    this.#undoer.disabled = true;
    this.element = el(
      "aside.panel.graph",
      { "aria-label": "Neighbourhood", tabindex: -1 },
      el(
        "header",
        el("h2", "Neighbourhood"),
        this.#size,
        this.#undoer,
        tool("−", "Zoom out", () => this.#canvas?.zoom(1 / ZOOM_STEP)),
        tool("+", "Zoom in", () => this.#canvas?.zoom(ZOOM_STEP)),
        tool("Fit", "Fit the graph", () => this.#canvas?.fit()),
      ),
      this.#surface,
      this.#inspector,
      this.#legend,
      el("details.outline", el("summary", "The nodes as a list"), this.#outline),
    );
  }

  /** Steps run one after another, so that the address lists them in the order that they were drawn. */
  run(step) {
    this.element.ariaBusy = "true";
    const queued = (this.#queue = this.#queue
      .then(step)
      .catch((error) => fill(this.#inspector, failure(error)))
      .then(() => (this.element.ariaBusy = String(queued !== this.#queue))));
  }

  async start(keys) {
    const { params } = current();
    const [cytoscape] = await Promise.all([loadCytoscape(), this.#exploration.start(keys)]);
    this.#signal.throwIfAborted();
    this.#canvas = new Canvas(cytoscape, this.#surface, {
      signal: this.#signal,
      onNode: (key) => this.#expand(key),
      onEdge: (edge) => {
        this.#choose(edgeId(edge));
        this.#inspector.scrollIntoView({ block: "nearest" });
      },
    });
    this.#draw();
    for (const key of params.getAll("open").slice(0, MOST_REPLAYED)) {
      if (this.#exploration.nodes.has(key)) await this.#grow(key);
    }
    this.#inspect(params.get("at"));
  }

  #draw(origin) {
    const { nodes, edges } = this.#exploration;
    this.#canvas.draw(this.#exploration, origin);
    this.#size.textContent = `${count(nodes.size, "node")}, ${count(edges.size, "edge")}`;
    this.#undoer.disabled = this.#exploration.opened.length === 0;
    const bases = new Set([...edges.values()].map((edge) => edge.basis));
    fill(
      this.#legend,
      Object.entries(FAMILIES).map(([family, name]) => el(`li.swatch.${family}`, name)),
      Object.entries(STROKES).map(([basis, name]) => bases.has(basis) && el(`li.stroke.${basis}`, name)),
    );
    fill(
      this.#outline,
      nodeList(this.#exploration, (key) => this.#moveTo(key)),
    );
  }

  async #grow(key) {
    await this.#exploration.expand(key);
    this.#draw(key);
  }

  #expand(key) {
    this.#choose(key);
    this.run(async () => {
      if (this.#exploration.hiddenAt(key) === 0) return;
      await this.#grow(key);
      amend({ open: this.#exploration.opened });
      this.#inspect(this.#chosen);
    });
  }

  #undo() {
    this.#surface.focus({ preventScroll: true }); // the button may be about to be disabled
    this.run(() => {
      if (this.#exploration.opened.length === 0) return;
      const key = this.#exploration.undo();
      this.#draw(key);
      amend({ open: this.#exploration.opened });
      this.#choose(key);
    });
  }

  #choose(id) {
    this.#inspect(id);
    amend({ at: id });
  }

  /** For the buttons in the panel, which choosing may replace. */
  #moveTo(key) {
    this.#choose(key);
    this.#inspector.focus({ preventScroll: true });
  }

  #inspect(id) {
    const { nodes, edges } = this.#exploration;
    if (!nodes.has(id) && !edges.has(id)) return;
    const choose = (key) => this.#moveTo(key);
    const expand = (key) => this.#expand(key);
    if (this.#inspector.contains(document.activeElement)) this.#inspector.focus({ preventScroll: true });
    this.#chosen = id;
    this.#canvas.choose(id);
    if (edges.has(id)) return void fill(this.#inspector, edgeInFull(edges.get(id), chooser(choose)));
    fill(this.#inspector, nodeDetails(this.#exploration, id, { choose, expand }));
    announce(spoken(this.#exploration, id));
  }

  #onKey(event) {
    const keys = [...this.#exploration.nodes.keys()];
    const at = keys.indexOf(this.#chosen);
    const next = () => this.#choose(keys[(at + 1) % keys.length]);
    const previous = () => this.#choose(keys.at(Math.max(at, 0) - 1));
    const expand = () => this.#expand(keys[Math.max(at, 0)]);
    const action = {
      ArrowRight: next,
      ArrowDown: next,
      ArrowLeft: previous,
      ArrowUp: previous,
      Enter: expand,
      " ": expand,
      Backspace: () => this.#undo(),
      "+": () => this.#canvas.zoom(ZOOM_STEP),
      "-": () => this.#canvas.zoom(1 / ZOOM_STEP),
      0: () => this.#canvas.fit(),
    }[event.key];
    if (!action || !this.#canvas || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  }
}
