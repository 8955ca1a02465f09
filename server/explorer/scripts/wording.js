// Relations, states and counts in words.

const ACTIVE = {
  "fixes-regression-of": "fixes a regression of",
  "part-of": "is part of",
  "belongs-to": "belongs to",
  "requires-hardware": "requires",
  "requires-platform": "requires",
  "affects-hardware": "affects",
  "unsupported-on": "is unsupported on",
  "measured-on": "was measured on",
  "targets-backend": "targets",
};
const PASSIVE = {
  "fixes-regression-of": "its regression was fixed by",
  supersedes: "superseded by",
  "follows-up": "followed up by",
  reverts: "reverted by",
  relands: "relanded by",
  backports: "backported by",
  "part-of": "brought in",
  closes: "closed by",
  references: "cited by",
  introduces: "introduced by",
  modifies: "modified by",
  deprecates: "deprecated by",
  removes: "removed by",
  mentions: "mentioned by",
};
const BRIEF = { "fixes-regression-of": "fixes", "unsupported-on": "not on", "measured-on": "measured on" };
const REPAIRS = new Set(["fixes-regression-of", "reverts"]);
const DAY = 24 * 60 * 60 * 1000;

export const BASES = {
  stated: "A source says so. The number is the confidence of the model that read it.",
  observed: "No source needs to say so: two versions of the package show it.",
  inferred: "No source says so for certain. The number is the confidence.",
  manual: "Someone added this by hand.",
  taxonomy: "From the table of hardware, and not from a source.",
};

export const active = (relation) => ACTIVE[relation] ?? relation.replaceAll("-", " ");
export const passive = (relation) => PASSIVE[relation];
export const brief = (relation) => BRIEF[relation] ?? active(relation);

/** Whether the edge says that its object was faulty. Such edges are red everywhere. */
export const isRepair = (edge) => REPAIRS.has(edge.relation);

export function boundOf(edge) {
  if (!edge.bound) return "";
  return edge.bound === ">=" ? " or newer" : ` ${edge.bound}`;
}

/** Nothing, for what a source states in so many words. A model's reading of it has a confidence. */
export function basisOf({ basis, confidence }) {
  if (!basis || (basis === "stated" && confidence == null)) return "";
  return confidence == null ? basis : `${basis} ${confidence.toFixed(2)}`;
}

/** Nothing, for what was merged. */
export function fateOf({ status, type }) {
  if (status === "closed") return type === "issue" ? "closed issue" : "never merged";
  return status === "open" ? "still open" : "";
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const daysBetween = (from, to) =>
  from && to ? Math.round((Date.parse(to) - Date.parse(from)) / DAY) : 0;

export const clipped = (words, longest) =>
  words.length > longest ? `${words.slice(0, longest - 1)}…` : words;
