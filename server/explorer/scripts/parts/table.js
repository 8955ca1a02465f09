// SPARQL results as a table, in which the graph's nodes link to their pages.

import { el } from "../dom.js";
import { isKey } from "../keys.js";
import { count } from "../wording.js";
import { keyLink, webLink } from "./links.js";
import { batched } from "./lists.js";

const NODE = "urn:changegraph:node:";
const TERM = "urn:changegraph:term:";
const ROWS_AT_FIRST = 100;

export function resultTable({ head, results }, actions) {
  const rows = el("tbody");
  const table = el(
    "table",
    el(
      "thead",
      el(
        "tr",
        head.vars.map((name) => el("th", { scope: "col" }, name)),
      ),
    ),
    rows,
  );
  const frame = el("div.panel.scroller", { tabindex: 0, role: "region", "aria-label": "Results" }, table);
  const row = (binding) =>
    el(
      "tr",
      head.vars.map((name) => el("td", Object.hasOwn(binding, name) && cell(binding[name]))),
    );
  return [
    el("div.summary", el("h2.tally", count(results.bindings.length, "row")), actions),
    batched(rows, results.bindings, row, { frame, size: ROWS_AT_FIRST, name: "rows" }),
  ];
}

function cell({ type, value }) {
  if (type === "triple")
    return [value.subject, value.predicate, value.object].map((term) => [cell(term), " "]);
  if (type === "bnode") return el("code", `_:${value}`);
  if (type !== "uri") return isKey(value) ? keyLink(value, value) : value;
  if (value.startsWith(NODE)) {
    // Unlike decodeURIComponent, this accepts any bytes that a query makes up.
    const key = new URLSearchParams(`key=${value.slice(NODE.length)}`).get("key");
    return keyLink(key, key);
  }
  return value.startsWith(TERM)
    ? el("code", `cg:${value.slice(TERM.length)}`)
    : (webLink(value, value) ?? el("code", value));
}
