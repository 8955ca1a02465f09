// What a page offers before anything is asked. All of it comes from the graph that is being served.

import { href } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { familyOf, short } from "../keys.js";
import { count } from "../wording.js";
import { section } from "./lists.js";
import { projectList, projectsOf } from "./projects.js";

const EDGES_SAMPLED = 200;

/** The most frequent objects of these relations' edges. */
export async function frequentObjects(relation, most, signal) {
  const { edges } = await get("edges", { relation, limit: EDGES_SAMPLED }, signal);
  const groups = [...Map.groupBy(edges, (edge) => edge.object)];
  return groups
    .toSorted(([, a], [, b]) => b.length - a.length)
    .slice(0, most)
    .map(([key]) => key);
}

/** `offers` are `{kind, words, address}`. */
export function starters(title, offers) {
  const card = ({ kind, words, address }) =>
    el("li", el("a.starter", { href: address }, el("small", kind), words));
  return offers.length > 0 && section(title, null, el("ul.starters", offers.map(card)));
}

const isQualifiedApi = (key) => familyOf(key) === "api" && /\.|::/.test(short(key));

export async function frontPage(signal) {
  const [stats, { sources }, apis, faults, cards] = await Promise.all([
    get("stats", {}, signal),
    get("sources", {}, signal),
    frequentObjects("supersedes", EDGES_SAMPLED, signal),
    frequentObjects(["fixes-regression-of", "reverts"], 2, signal),
    frequentObjects("requires-hardware", 2, signal),
  ]);
  const asking = (question) => ({ kind: "Ask", words: question, address: href("ask", { question }) });
  const offers = [
    ...apis
      .filter(isQualifiedApi)
      .slice(0, 2)
      .map((key) => asking(`What replaced ${short(key)}?`)),
    ...faults.map((topic) => ({
      kind: "Trace",
      words: `The fixes of ${topic}`,
      address: href("trace", { topic }),
    })),
    ...cards.map((key) => ({
      kind: "Look up",
      words: `What needs ${short(key)}`,
      address: href("show", { key }),
    })),
  ];
  const total = (counts) => Object.values(counts).reduce((sum, one) => sum + one, 0);
  const size = `${count(total(stats.nodes), "node")} and ${count(total(stats.edges), "edge")}`;
  const projects = projectsOf(sources);
  const parts = [
    starters("Places to start", offers),
    section(
      "What it knows",
      null,
      el("p.faint", `${size}, from ${count(sources.length, "source")}.`),
      projectList(projects),
    ),
  ];
  return projects.length > 1 ? parts.reverse() : parts;
}
