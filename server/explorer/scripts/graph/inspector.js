// The graph in words: the chosen node with its edges, and a list of all nodes. Both work without a pointer.

import { href } from "../address.js";
import { el } from "../dom.js";
import { familyOf, short } from "../keys.js";
import { edgeItems } from "../parts/edges.js";
import { batched } from "../parts/lists.js";
import { prose } from "../parts/quotes.js";
import { standing } from "../parts/results.js";
import { count } from "../wording.js";

/** Draws a key as a button that chooses its node. */
export const chooser = (choose) => (key) =>
  el(`button.key.${familyOf(key)}`, { type: "button", title: key, onclick: () => choose(key) }, short(key));

export function nodeDetails(exploration, key, { choose, expand }) {
  const [node, hidden] = [exploration.nodes.get(key), exploration.hiddenAt(key)];
  const items = edgeItems(exploration.edgesAt(key), { seenFrom: [key], link: chooser(choose) });
  return [
    el(
      "div.standing",
      el(`strong.key.${familyOf(key)}`, short(key)),
      standing(node),
      el(
        "span.actions",
        hidden > 0 &&
          el("button.plain", { type: "button", onclick: () => expand(key) }, `Expand (${hidden} more)`),
        el("a", { href: href("show", { key }) }, "Open its page"),
      ),
    ),
    ![key, short(key)].includes(node.title) && el("h3", prose(node.title)),
    batched(el("ul.edges"), items, (item) => item),
  ];
}

export function nodeList(exploration, choose) {
  return el(
    "div.chips",
    { role: "group", "aria-label": "Nodes" },
    [...exploration.nodes.keys()].map(chooser(choose)),
  );
}

export function spoken(exploration, key) {
  const [drawn, hidden] = [exploration.edgesAt(key).length, exploration.hiddenAt(key)];
  return `${short(key)}: ${exploration.nodes.get(key).title}. ${count(drawn, "edge")}, and ${hidden} to expand.`;
}
