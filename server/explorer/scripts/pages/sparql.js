// A SPARQL editor, the named examples, and the result as a table.

import { href } from "../address.js";
import { get, sparql } from "../api.js";
import { el } from "../dom.js";
import { pageForm } from "../parts/forms.js";
import { resultTable } from "../parts/table.js";
import { failure } from "../parts/notices.js";
import { starters } from "../parts/starters.js";

const TABLE = "application/sparql-results+json";
const DOWNLOADS = { CSV: "text/csv", JSON: TABLE };
const PLACEHOLDER =
  "SELECT ?key ?title WHERE {\n  ?change a cg:FollowUpFix ; cg:key ?key ; rdfs:label ?title\n}";
const [FEWEST_ROWS, MOST_ROWS] = [7, 24];

export const title = () => "SPARQL";

export function head(params) {
  const query = params.get("query") ?? "";
  const rows = Math.min(Math.max(query.split("\n").length + 1, FEWEST_ROWS), MOST_ROWS);
  const onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) event.target.form.requestSubmit();
  };
  const box = {
    name: "query",
    rows,
    onkeydown,
    placeholder: PLACEHOLDER,
    "aria-label": "Query",
    "data-search": true,
  };
  const hint = [
    el("kbd", "Ctrl"),
    " + ",
    el("kbd", "Enter"),
    " runs it. cg:, rdfs: and the usual prefixes are declared.",
  ];
  return [
    el("h1.titled", "SPARQL"),
    pageForm(
      "sparql",
      el(
        "textarea.editor",
        { ...box, spellcheck: "false", autocapitalize: "off", wrap: "off", required: true },
        query,
      ),
      el("p.more", el("button.button.primary", "Run"), el("span.faint", hint)),
    ),
  ];
}

export async function body(params, signal) {
  const query = params.get("query");
  const { examples } = await get("examples", {}, signal);
  const offer = (one) => ({
    kind: one.name,
    words: one.title,
    address: href("sparql", { query: one.query }),
  });
  return [query && (await outcome(query, signal).catch(failure)), starters("Examples", examples.map(offer))];
}

async function outcome(query, signal) {
  const result = await (await sparql(query, TABLE, signal)).json();
  if ("boolean" in result) return el("p.verdict", result.boolean ? "Yes." : "No.");
  const download = ([name, type]) => {
    const onclick = ({ target }) =>
      save(query, type, `results.${name.toLowerCase()}`).catch((error) =>
        target.parentNode.after(failure(error)),
      );
    return el("button.plain", { type: "button", onclick }, `Save as ${name}`);
  };
  return resultTable(result, Object.entries(DOWNLOADS).map(download));
}

/** A plain link could not send the token. */
async function save(query, type, name) {
  const address = URL.createObjectURL(await (await sparql(query, type)).blob());
  el("a", { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}
