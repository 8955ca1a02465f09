// A question with filters, its results, and the graph around them.

import { href, hrefWith } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { besideGraph } from "../graph/panel.js";
import { choices, field, intro, only, pageForm, searchBar } from "../parts/forms.js";
import { section } from "../parts/lists.js";
import { notes, nothing } from "../parts/notices.js";
import { prose } from "../parts/quotes.js";
import { resultList } from "../parts/results.js";
import { frontPage } from "../parts/starters.js";
import { count } from "../wording.js";

const FILTERS = [
  "project",
  "release",
  "backend",
  "hardware",
  "component",
  "since",
  "until",
  "kind",
  "status",
];
const KINDS = "breaking deprecation feature improvement fix performance docs security maintenance".split(" ");
const STATUSES = ["merged", "open", "closed"];
const MOST_SEEDS = 10;
const NO_ANSWER = "The sources hold no answer to this.";

export const title = (params) => params.get("question") || "Ask";

export function head(params) {
  const placeholder = "A question, an API or a pasted error";
  const question = params.get("question");
  return [
    question
      ? el("h1.unseen", question)
      : intro(
          "What changed, and what fixed it?",
          "Ask in words. Every claim shows the sentence that states it.",
        ),
    pageForm(
      "ask",
      searchBar(params, { name: "question", label: "Question", placeholder, action: "Ask" }),
      filters(params),
    ),
  ];
}

export async function body(params, signal) {
  if (!params.get("question")) return frontPage(signal);
  const answer = await get("ask", only(params, ["question", "limit", ...FILTERS]), signal);
  const { results, near, total } = answer;
  const isCut = total > results.length;
  const isEmptied = results.length === 0 && only(params, FILTERS).length > 0;
  const hidden = isEmptied ? (await get("ask", only(params, ["question"]), signal)).total : 0;
  const text = [
    hidden > 0 ? hiddenByFilters(hidden, params) : verdict(answer),
    notes(answer.notes.filter((note) => note !== NO_ANSWER)),
    el(
      "div.summary",
      results.length > 0 && el("h2.tally", isCut && `${results.length} of `, count(total, "result")),
      isCut && el("a", { href: hrefWith({ limit: 0 }) }, "Show all"),
      el(
        "details.why",
        el("summary", "How it was read"),
        el(
          "ul",
          answer.reading.map((line) => el("li", line)),
        ),
      ),
    ),
    resultList(results),
    results.length === 0 &&
      near.length > 0 &&
      section("Near misses, which do not answer it", null, resultList(near)),
  ];
  return besideGraph(text, results.flatMap((result) => result.keys).slice(0, MOST_SEEDS), signal);
}

function verdict({ answer, results }) {
  if (answer) return el("div.panel.answer", el("p.eyebrow", "Answer"), el("p.verdict", prose(answer)));
  return results.length === 0 && nothing(NO_ANSWER);
}

function hiddenByFilters(hidden, params) {
  const set = only(params, FILTERS).map((pair) => pair.join(": "));
  const subject = set.length > 1 ? `The filters (${set.join(", ")}) hide` : `The filter ${set[0]} hides`;
  return nothing([`${subject} ${count(hidden, "result")}. `, clearing(params)]);
}

const clearing = (params) => el("a", { href: href("ask", only(params, ["question"])) }, "Clear the filters");

function filters(params) {
  const set = only(params, FILTERS).map(([name, value]) => el("span.badge", `${name}: ${value}`));
  const named = (name, label, placeholder) =>
    field(params, name, label, { suggests: name, several: true, placeholder });
  return el(
    "details.filters",
    el("summary", "Filters", set),
    el(
      "div.panel",
      el(
        "div.fields",
        named("project", "Project"),
        named("release", "Release", "2.14, or 2.9..2.14"),
        named("backend", "Backend", "cuda, rocm"),
        named("hardware", "Hardware", "H100"),
        named("component", "Component"),
        field(params, "since", "Since", { type: "date" }),
        field(params, "until", "Until", { type: "date" }),
      ),
      choices(params, "kind", "Kind", KINDS),
      choices(params, "status", "Status", STATUSES),
      el("p.more", el("button.button", "Apply"), set.length > 0 && clearing(params)),
    ),
  );
}
