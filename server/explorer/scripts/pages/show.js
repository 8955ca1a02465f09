// One node: a change, an API, a card, a release. The server chooses the sections that suit its type.

import { href } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { besideGraph } from "../graph/panel.js";
import { edgeId, familyOf, short, versionOf } from "../keys.js";
import { edgeItems } from "../parts/edges.js";
import { intro, only, pageForm, searchBar } from "../parts/forms.js";
import { keyLink, webLink } from "../parts/links.js";
import { batched, section, sectionIndex } from "../parts/lists.js";
import { notes } from "../parts/notices.js";
import { codeSamples, placeOf, prose, quote } from "../parts/quotes.js";
import { resultList, standing } from "../parts/results.js";
import { frequentObjects, starters } from "../parts/starters.js";

const TYPE_NAMES = { "pull-request": "Pull request", api: "API" };
const MOST_OFFERS = 6;
const MOST_VALUES = 12;
const MOST_SEEDS = 5;

export const title = (params) => short(params.get("key") || "Look up");

export function head(params) {
  const placeholder = "A PR, hash, release, API or card";
  return [
    !params.get("key") &&
      intro("Look something up", "A change, an API's history, a release, or what bears on a card."),
    pageForm("show", searchBar(params, { name: "key", label: "Name or key", placeholder, action: "Show" })),
  ];
}

export async function body(params, signal) {
  if (!params.get("key")) return offers(signal);
  const overview = await get("show", only(params, ["key"]), signal);
  const { node, evidence } = overview;
  const sections = [
    ...overview.sections.map(({ title, results }) => section(title, results.length, resultList(results))),
    ...edgeSections(overview),
  ];
  const text = [
    notes(overview.notes),
    evidence.length > 0 &&
      el(
        "div.panel.described",
        batched(el("div"), evidence, (one) => quote(one), { name: "quotes" }),
      ),
    disagreements(node),
    sectionIndex(sections),
    codeSamples(overview.code),
    sections,
  ];
  return [heading(node), besideGraph(text, seedsOf(overview), signal)];
}

async function offers(signal) {
  const [apis, cards] = await Promise.all([
    frequentObjects(["removes", "deprecates", "modifies"], MOST_OFFERS, signal),
    frequentObjects(["requires-hardware", "affects-hardware"], MOST_OFFERS, signal),
  ]);
  const offer = (kind) => (key) => ({ kind, words: short(key), address: href("show", { key }) });
  return [
    starters("APIs that changed", apis.map(offer("API"))),
    starters("Hardware", cards.map(offer("Hardware"))),
  ];
}

/** A release or a component has few edges of its own, so its graph starts from its first changes. */
function seedsOf({ node, sections }) {
  if (familyOf(node.key) !== "other") return [node.key];
  if (node.type === "project") return [];
  return sections.flatMap(({ results }) => results.flatMap((result) => result.keys)).slice(0, MOST_SEEDS);
}

function heading(node) {
  const { key, project } = node;
  const isChange = familyOf(key) === "change";
  const version = versionOf(key);
  const release = node.type === "release" ? version : null;
  const name = node.type === "release" ? `${key.split("@")[0]} ${version}` : node.title || short(key);
  return el(
    "header.subject",
    el(`p.eyebrow.${familyOf(key)}`, TYPE_NAMES[node.type] ?? node.type, el("span", key)),
    el("h1", prose(name)),
    el(
      "div.standing",
      standing(node),
      node.kinds.map((kind) => el(`span.badge.${kind}`, kind)),
      (isChange || ["api", "release"].includes(node.type)) &&
        el("a", { href: href("trace", { topic: key }) }, "Trace it"),
      isChange && el("a", { href: href("backport", { key }) }, "Backport it"),
      ["project", "release"].includes(node.type) &&
        el("a", { href: href("project", { name: project, release }) }, "On the time axis"),
      node.type === "release" &&
        el("a", { href: href("upgrade", { project, to: version }) }, "Upgrade to it"),
      webLink(node.url),
    ),
    el(
      "dl.facts",
      fact("Project", project && node.type !== "project" ? [`project:${project}`] : [], keyLink),
      fact("Belongs to", node.broader, keyLink),
      fact("Also called", node.aliases, (alias) => el("code", short(alias))),
      fact("Components", node.components, keyLink),
      fact("Files", node.files, (path) => keyLink(`file:${project}:${path}`)),
    ),
  );
}

function fact(name, values, draw) {
  const drawn = (some) => some.map((value) => [draw(value), " "]);
  const rest = values.slice(MOST_VALUES);
  const folded = rest.length > 0 && el("details", el("summary", `${rest.length} more`), drawn(rest));
  return (
    values.length > 0 && el("div", el("dt", name), el("dd", drawn(values.slice(0, MOST_VALUES)), folded))
  );
}

function disagreements(node) {
  const row = (report) => el("li", `${report.field}: ${report.value}`, el("cite", placeOf(report)));
  return (
    node.disagreements.length > 0 &&
    section("The sources disagree", null, el("ul.panel.rows", node.disagreements.map(row)))
  );
}

/** The edges that no section has told already. */
function edgeSections({ node, edges, sections, evidence }) {
  const told = sections.flatMap(({ results }) => results);
  const [toldEdges, toldKeys] = [
    new Set(told.flatMap((r) => r.via).map(edgeId)),
    new Set(told.flatMap((r) => r.keys)),
  ];
  const rest = edges.filter((edge) => !toldEdges.has(edgeId(edge)) && !toldKeys.has(edge.subject));
  const part = (title, chosen) => {
    const items = edgeItems(chosen, { seenFrom: [node.key], quoted: evidence.map((one) => one.quote) });
    return chosen.length
      ? [
          section(
            title,
            chosen.length,
            batched(el("ul.panel.edges"), items, (item) => item, { name: title }),
          ),
        ]
      : [];
  };
  return [
    ...part(
      "What others did to it",
      rest.filter((edge) => edge.subject !== node.key),
    ),
    ...part(
      "What it does",
      rest.filter((edge) => edge.subject === node.key),
    ),
  ];
}
