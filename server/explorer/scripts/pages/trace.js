// A fix chain or a thread of work: on a time axis, then step by step.

import { href } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { besideGraph } from "../graph/panel.js";
import { intro, only, pageForm, searchBar } from "../parts/forms.js";
import { notes, nothing } from "../parts/notices.js";
import { resultCard, resultList } from "../parts/results.js";
import { frequentObjects, starters } from "../parts/starters.js";
import { timeline } from "../timeline/chart.js";
import { count } from "../wording.js";

const MOST_SEEDS = 15;
const MOST_OFFERS = 9;

export const title = (params) => `Trace ${params.get("topic") ?? ""}`.trim();

export function head(params) {
  const placeholder = "A few words, or a PR, commit, API or release";
  return [
    params.get("topic")
      ? el("h1.unseen", title(params))
      : intro(
          "Trace a fix chain",
          "See what fixed, continued, reverted or replaced a change, in order of time.",
        ),
    pageForm("trace", searchBar(params, { name: "topic", label: "Topic", placeholder, action: "Trace" })),
  ];
}

export async function body(params, signal) {
  if (!params.get("topic")) {
    const faults = await frequentObjects(["fixes-regression-of", "reverts"], MOST_OFFERS, signal);
    const offer = (topic) => ({ kind: "Trace", words: topic, address: href("trace", { topic }) });
    return starters("Fixed or reverted afterwards", faults.map(offer));
  }
  const thread = await get("trace", only(params, ["topic", "depth"]), signal);
  const { steps, edges } = thread;
  if (steps.length === 0) return [nothing("The sources hold no thread on this."), notes(thread.notes)];
  // Each edge is told once, under the step that acts.
  const card = (step) =>
    resultCard({ ...step, via: edges.filter((e) => step.keys.includes(e.subject)), later: [] });
  const text = [
    el("div.summary", el("h2.tally", count(steps.length, "step"), ", oldest first")),
    resultList(steps, card),
  ];
  return [
    timeline(thread, params.get("edge")),
    notes(thread.notes),
    besideGraph(text, steps.flatMap((step) => step.keys).slice(0, MOST_SEEDS), signal),
  ];
}
