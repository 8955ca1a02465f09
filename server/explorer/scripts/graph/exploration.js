// The part of the graph that a reader has uncovered so far.

import { get } from "../api.js";
import { edgeId } from "../keys.js";

const AT_FIRST = { nodes: 14, neighbours: 10 };
const NEIGHBOURS_A_STEP = 10;
const MOST_NODES = 500; // in one reply

export class Exploration {
  nodes = new Map();
  edges = new Map();
  seeds = [];
  opened = []; // a hub is listed once for each helping of its neighbours
  #degrees = new Map();
  #signal;
  #earlier = []; // what was there before each expansion

  constructor(signal) {
    this.#signal = signal;
  }

  async start(keys) {
    const limit = Math.max(AT_FIRST.nodes, keys.length + AT_FIRST.neighbours / 2);
    this.seeds = await this.#fetch({ key: keys, limit, fan: AT_FIRST.neighbours });
  }

  async expand(key) {
    const drawn = new Set(
      this.edgesAt(key).map((edge) => (edge.subject === key ? edge.object : edge.subject)),
    );
    const fan = Math.min(drawn.size + NEIGHBOURS_A_STEP, MOST_NODES);
    const before = { nodes: new Map(this.nodes), edges: new Map(this.edges) };
    await this.#fetch({ key, fan, limit: MOST_NODES });
    this.#earlier.push(before);
    this.opened.push(key);
  }

  /** Takes back the last expansion, and gives the key that was expanded. */
  undo() {
    Object.assign(this, this.#earlier.pop());
    return this.opened.pop();
  }

  edgesAt(key) {
    return [...this.edges.values()].filter((edge) => edge.subject === key || edge.object === key);
  }

  /** How many of a node's edges are not drawn. */
  hiddenAt(key) {
    const drawn = this.edgesAt(key).filter((edge) => edge.basis !== "taxonomy");
    return Math.max(this.#degrees.get(key) - drawn.length, 0);
  }

  async #fetch(values) {
    const { keys, nodes, edges, ties, hidden } = await get("neighbourhood", values, this.#signal);
    for (const node of nodes) {
      const here = edges.filter((edge) => edge.subject === node.key || edge.object === node.key);
      this.nodes.set(node.key, node);
      this.#degrees.set(node.key, here.length + (hidden[node.key] ?? 0));
    }
    const implied = ties.map((tie) => ({ ...tie, basis: "taxonomy", evidence: [] }));
    for (const edge of [...edges, ...implied]) this.edges.set(edgeId(edge), edge);
    return keys;
  }
}
