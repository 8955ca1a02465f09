// What breaks, changes or is deprecated between two releases.

import { href } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { versionOf, versionOrder } from "../keys.js";
import { basisBadge } from "../parts/edges.js";
import { field, intro, only, pageForm } from "../parts/forms.js";
import { fold, section, sectionIndex } from "../parts/lists.js";
import { notes, nothing } from "../parts/notices.js";
import { codeSamples } from "../parts/quotes.js";
import { resultCard, resultList } from "../parts/results.js";
import { starters } from "../parts/starters.js";
import { count } from "../wording.js";

const REQUIRED = ["project", "from", "to"];
const SECTIONS = {
  breaking: "Breaking",
  behaviour: "Behaviour changes",
  deprecated: "Deprecated",
  requirement: "New requirements",
  "open-regression": "Regressions fixed only later",
  "fixed-regression": "Regressions fixed",
};

const isComplete = (params) => REQUIRED.every((name) => params.get(name));

export function title(params) {
  const [project, from, to] = REQUIRED.map((name) => params.get(name));
  return isComplete(params) ? `Upgrade ${project} from ${from} to ${to}` : "Upgrade";
}

export function head(params) {
  const words =
    "What breaks, behaves differently or is deprecated. A backend or card keeps the changes that name none.";
  const fields = el(
    "div.panel.fields",
    field(params, "project", "Project", { suggests: "project", required: true, "data-search": true }),
    field(params, "from", "From", { suggests: "release", required: true }),
    field(params, "to", "To", { suggests: "release", required: true }),
    field(params, "backend", "Backend", { suggests: "backend", several: true, placeholder: "any" }),
    field(params, "hardware", "Hardware", { suggests: "hardware", several: true, placeholder: "any" }),
    el("button.button.primary", "Compare"),
  );
  return [
    isComplete(params) ? el("h1.titled.report", title(params)) : intro("Plan an upgrade", words),
    pageForm("upgrade", fields),
  ];
}

export async function body(params, signal) {
  if (!isComplete(params)) return offers(signal);
  const report = await get("upgrade", only(params, [...REQUIRED, "backend", "hardware"]), signal);
  const sections = [...Map.groupBy(report.changes, (change) => change.section)].map(([name, changes]) =>
    section(SECTIONS[name] ?? name, changes.length, resultList(changes, changeCard)),
  );
  if (report.reverted.length > 0) {
    sections.push(section("Reverted, so not in effect", report.reverted.length, resultList(report.reverted)));
  }
  const gaps = report.missing.length > 0 && el("strong.incomplete", " The list is incomplete.");
  return [
    report.changes.length > 0
      ? el("p.verdict", `${count(report.changes.length, "change")} to check.`, gaps)
      : nothing(["The sources record nothing to check, which does not make it safe.", gaps]),
    notes(report.notes),
    leftOut(report.left_out),
    sectionIndex(sections),
    sections,
  ];
}

function leftOut(changes) {
  const card = (change) => changeCard(change, el("p.remark", SECTIONS[change.section]));
  const summary = `Show the ${count(changes.length, "change")} that the filter left out`;
  return changes.length > 0 && fold(summary, resultList(changes, card));
}

function changeCard(change, remark) {
  const replacement = (one) =>
    el(
      "li",
      el("del", one.old),
      [...one.through, one.new].map((name) => [" → ", el(name === one.new ? "ins" : "del", name)]),
      one.after_target && el("span.faint", " (only after this release)"),
      basisBadge(one),
    );
  return resultCard(change, [
    remark,
    change.replacements.length > 0 && el("ul.replacements", change.replacements.map(replacement)),
    change.deadline && el("p.remark", el("span.badge.deprecation", "deadline"), " ", change.deadline),
    codeSamples(change.code),
  ]);
}

/** Each project's last two releases that have notes. */
async function offers(signal) {
  const { sources } = await get("sources", {}, signal);
  const releases = new Set(sources.flatMap((source) => source.releases));
  const offered = [...Map.groupBy(releases, (key) => key.split("@")[0])].flatMap(([project, keys]) => {
    const [from, to] = keys.map(versionOf).toSorted(versionOrder).slice(-2);
    return to
      ? [{ kind: project, words: `${from} → ${to}`, address: href("upgrade", { project, from, to }) }]
      : [];
  });
  return starters("The latest steps", offered);
}
