// What must travel with some changes to another branch; with only a branch, the known fixes that it lacks.

import { href, hrefWith } from "../address.js";
import { get } from "../api.js";
import { el } from "../dom.js";
import { familyOf } from "../keys.js";
import { field, intro, only, pageForm } from "../parts/forms.js";
import { section } from "../parts/lists.js";
import { notes } from "../parts/notices.js";
import { resultCard, resultList } from "../parts/results.js";
import { frequentObjects, starters } from "../parts/starters.js";
import { count } from "../wording.js";

const MOST_OFFERS = 9;
const HASH_DIGITS = 12;

const isAudit = (params) => !params.get("key") && Boolean(params.get("onto"));
const isBlank = (params) => !params.get("key") && !params.get("onto");
const hash = (digits) => el("code", digits.slice(0, HASH_DIGITS));

export function title(params) {
  if (isAudit(params)) return `Fixes that ${params.get("onto")} lacks`;
  return `Backport ${params.getAll("key").join(", ")}`.trim();
}

export function head(params) {
  const words =
    "See the fixes that must travel with a change. Give only a branch to see the fixes that it lacks.";
  const fields = el(
    "div.panel.fields",
    field(params, "key", "Changes", { several: true, placeholder: "PRs or hashes", "data-search": true }),
    field(params, "onto", "Onto", { placeholder: "branch or tag" }),
    field(params, "project", "Project", { suggests: "project", placeholder: "any" }),
    el("button.button.primary", "Plan"),
  );
  return [
    isBlank(params) ? intro("Plan a backport", words) : el("h1.titled.report", title(params)),
    pageForm("backport", fields),
  ];
}

export async function body(params, signal) {
  if (isBlank(params)) return offers(signal);
  const audit = isAudit(params);
  const plan = await (audit
    ? get("audit", { rev: params.get("onto"), project: params.get("project") }, signal)
    : get("backport", only(params, ["key", "onto", "project", "limit"]), signal));
  const part = (name, picks, remark, more) =>
    picks.length > 0 &&
    section(name, picks.length, remark && el("p.faint", remark), resultList(picks, pickCard), more);
  const guessed = plan.optional.filter((pick) => pick.basis === "inferred");
  const isCut = plan.notes.some((note) => note.includes("--limit"));
  return [
    el("p.verdict", verdict(plan, audit)),
    audit && params.has("as_of") && notes(["A branch is always checked against what is known today."]),
    notes(plan.warnings, "Warnings"),
    command(plan),
    conflicts(plan),
    part(audit ? "Missing fixes" : "Do not take it without", plan.required, "In the order to apply."),
    part(audit ? "What they repair" : "Asked for", plan.requested),
    part("Possibly needed", guessed, "Inferred, and not in the command."),
    part(
      "Probably needed first",
      plan.prerequisites,
      "Inferred, and not in the command.",
      isCut && el("p.more", el("a", { href: hrefWith({ limit: 0 }) }, "Show all")),
    ),
    part(
      "Optional",
      plan.optional.filter((pick) => !guessed.includes(pick)),
    ),
    part(`Already on ${plan.onto}`, plan.present),
    el("div.section", notes(plan.notes.slice(plan.warnings.length))),
  ];
}

function verdict({ required, onto }, audit) {
  const changes = count(required.length, "change");
  if (audit)
    return required.length ? `${onto} needs ${changes}.` : `${onto} lacks no fix that the sources record.`;
  return required.length ? `Take ${changes} along.` : "The sources record no fix or revert to take along.";
}

function command(plan) {
  const lack = `Incomplete: the command lacks ${plan.unpicked.join(", ")}.`;
  return (
    plan.command &&
    el(
      "figure.sample.command",
      el("pre", { tabindex: 0 }, plan.command),
      plan.unpicked.length > 0 && el("p.incomplete", lack),
    )
  );
}

function conflicts(plan) {
  const row = ({ commit, files, knock_on: isKnockOn }) =>
    el(
      "li",
      el("span", hash(commit), " ", files.join(", ")),
      isKnockOn && el("span.faint", "perhaps only through an earlier conflict"),
    );
  return (
    plan.conflicts?.length > 0 &&
    section(`Conflicts on ${plan.onto}`, plan.conflicts.length, el("ul.panel.rows", plan.conflicts.map(row)))
  );
}

function pickCard(pick) {
  const { commits, held } = pick;
  const holding = held && [
    held.sign === "ancestry"
      ? " · the branch inherits it"
      : [" · on the branch as ", hash(held.commit), `, by ${held.sign}`],
    held.reverted_by && ["; reverted in ", hash(held.reverted_by)],
  ];
  const own = commits.length > 0 ? commits.map((digits) => [hash(digits), " "]) : "No known commit";
  return resultCard(pick, el("p.remark", own, holding));
}

async function offers(signal) {
  const faults = await frequentObjects(["fixes-regression-of"], Infinity, signal);
  const offer = (key) => ({ kind: "Backport", words: key, address: href("backport", { key }) });
  const changes = faults.filter((key) => familyOf(key) === "change");
  return starters("Changes that were fixed afterwards", changes.slice(0, MOST_OFFERS).map(offer));
}
