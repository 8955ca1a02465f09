// How nodes and edges look on the canvas, in the colours of the present theme.

import { FAMILIES } from "../keys.js";
import { colour } from "../theme.js";

const FONT_SIZE = 12;
const LETTER_WIDTH = FONT_SIZE * 0.6;

export function graphStyle() {
  const page = getComputedStyle(document.body);
  const line = (name) => ({
    "line-color": colour(name),
    "target-arrow-color": colour(name),
    color: colour(name),
  });
  const rules = {
    node: {
      shape: "round-rectangle",
      width: (node) => node.data("label").length * LETTER_WIDTH + 18,
      height: 26,
      label: "data(label)",
      "text-valign": "center",
      "font-family": page.getPropertyValue("--mono").replaceAll('"', ""),
      "font-size": FONT_SIZE,
      "border-width": 1,
    },
    ...Object.fromEntries(
      Object.keys(FAMILIES).map((family) => [
        `node.${family}`,
        {
          color: colour(family),
          "border-color": colour(family),
          "background-color": colour(`${family}-wash`),
        },
      ]),
    ),
    "node.seed": { "border-width": 2, "font-weight": "bold" },
    "node.unshipped": {
      color: colour("faint"),
      "border-color": colour("faint"),
      "background-color": colour("sunken"),
    },
    "node.chosen": { "underlay-color": colour("accent"), "underlay-opacity": 0.25, "underlay-padding": 5 },
    edge: {
      ...line("wire"),
      color: colour("faint"),
      width: 1.3,
      "curve-style": "bezier",
      "target-arrow-shape": "triangle",
      "arrow-scale": 0.85,
      "font-family": page.fontFamily.replaceAll('"', ""),
      "font-size": 10.5,
      "text-rotation": "autorotate",
      "text-background-color": colour("surface"),
      "text-background-opacity": 1,
      "text-background-padding": 2,
    },
    "edge.labelled, edge.near, edge.chosen": { label: "data(label)" },
    "edge.repair": { ...line("repair"), width: 2 },
    "edge.observed": { ...line("backend"), width: 2, "target-arrow-shape": "diamond" },
    "edge.taxonomy": { ...line("hardware"), width: 1, "target-arrow-fill": "hollow" },
    "edge.manual": { "line-style": "dotted", width: 2 },
    "edge.inferred": { ...line("caution"), "line-style": "dashed", "target-arrow-fill": "hollow" },
    "edge.chosen": { width: 3 },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}
