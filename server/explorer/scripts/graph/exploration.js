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

  constructor(signal) {
    this.#signal = signal;
  }

  async start(keys) {
    const limit = Math.max(AT_FIRST.nodes, keys.length + AT_FIRST.neighbours / 2);
    this.seeds = await this.#fetch({ key: keys, limit, fan: AT_FIRST.neighbours });
  }

  async expand(key) {
    const fan = Math.min(this.edgesAt(key).length + NEIGHBOURS_A_STEP, MOST_NODES);
    await this.#fetch({ key, fan, limit: MOST_NODES });
    this.opened.push(key);
  }

  edgesAt(key) {
    return [...this.edges.values()].filter((edge) => edge.subject === key || edge.object === key);
  }

  /** How many of a node's edges are not drawn. */
  hiddenAt(key) {
    return Math.max(this.#degrees.get(key) - this.edgesAt(key).length, 0);
  }

  async #fetch(values) {
    const { keys, nodes, edges, hidden } = await get("neighbourhood", values, this.#signal);
    for (const node of nodes) {
      const here = edges.filter((edge) => edge.subject === node.key || edge.object === node.key);
      this.nodes.set(node.key, node);
      this.#degrees.set(node.key, here.length + (hidden[node.key] ?? 0));
    }
    for (const edge of edges) this.edges.set(edgeId(edge), edge);
    return keys;
  }
}
