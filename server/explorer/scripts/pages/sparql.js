// A SPARQL editor, the named examples, and the result as a table.

import { href } from "../address.js";
import { get, sparql } from "../api.js";
import { el, fill } from "../dom.js";
import { Editor } from "../parts/editor.js";
import { pageForm } from "../parts/forms.js";
import { resultTable } from "../parts/table.js";
import { failure, notes } from "../parts/notices.js";
import { starters } from "../parts/starters.js";

const TABLE = "application/sparql-results+json";
const DOWNLOADS = { CSV: "text/csv", JSON: TABLE };
const PLACEHOLDER =
  "SELECT ?key ?title WHERE {\n  ?change a cg:FollowUpFix ; cg:key ?key ; rdfs:label ?title\n}";
const FAULTY_LINE = /^Query line (\d+)/;

let editor;

export const title = () => "SPARQL";

export const refresh = (params) => editor.load(params.get("query") ?? "");

export function head(params) {
  const box = { name: "query", placeholder: PLACEHOLDER, required: true };
  editor = new Editor({ ...box, "aria-label": "Query", "data-search": true });
  refresh(params);
  const hint = [
    el("kbd", "Ctrl"),
    " + ",
    el("kbd", "Enter"),
    " runs it. cg:, rdfs: and the usual prefixes are declared.",
  ];
  const run = el("p.more", el("button.button.primary", "Run"), el("span.faint", hint));
  const form = pageForm("sparql", editor.element, run);
  form.addEventListener("submit", () => editor.dropDraft(), { capture: true });
  return [el("h1.titled", "SPARQL"), form];
}

export async function body(params, signal) {
  const query = params.get("query");
  const { examples } = await get("examples", {}, signal);
  const offer = (one) => ({
    kind: one.name,
    words: one.title,
    address: href("sparql", { query: one.query }),
  });
  return [query && (await outcome(query, signal).catch(fault)), starters("Examples", examples.map(offer))];
}

function fault(error) {
  editor.mark(error.message.match(FAULTY_LINE)?.[1]);
  return failure(error);
}

async function outcome(query, signal) {
  const reply = await sparql(query, TABLE, signal);
  const warnings = notes(JSON.parse(reply.headers.get("Changegraph-Warnings")) ?? [], "Warnings");
  const result = await reply.json();
  if ("boolean" in result) return [warnings, el("p.verdict", result.boolean ? "Yes." : "No.")];
  const trouble = el("div");
  const download = ([name, type]) => {
    const onclick = () =>
      save(query, type, `results.${name.toLowerCase()}`).then(
        () => fill(trouble),
        (error) => fill(trouble, failure(error)),
      );
    return el("button.plain", { type: "button", onclick }, `Save as ${name}`);
  };
  return [warnings, trouble, resultTable(result, Object.entries(DOWNLOADS).map(download))];
}

/** A plain link could not send the token. */
async function save(query, type, name) {
  const address = URL.createObjectURL(await (await sparql(query, type)).blob());
  el("a", { href: address, download: name }).click();
  URL.revokeObjectURL(address);
}
