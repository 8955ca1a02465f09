// Relations, states and counts in words.

const ACTIVE = {
  "fixes-regression-of": "fixes a regression of",
  "part-of": "is part of",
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

export const active = (relation) => ACTIVE[relation] ?? relation.replaceAll("-", " ");
export const passive = (relation) => PASSIVE[relation];
export const brief = (relation) => BRIEF[relation] ?? active(relation);

/** Whether the edge says that its object was faulty. Such edges are red everywhere. */
export const isRepair = (edge) => REPAIRS.has(edge.relation);

export function boundOf(edge) {
  if (!edge.bound) return "";
  return edge.bound === ">=" ? " or newer" : ` ${edge.bound}`;
}

/** Nothing, for what a source states. */
export function basisOf({ basis, confidence }) {
  if (!basis || basis === "stated") return "";
  return confidence == null ? basis : `${basis} ${confidence.toFixed(2)}`;
}

/** Nothing, for what was merged. */
export function fateOf({ status, type }) {
  if (status === "closed") return type === "issue" ? "closed issue" : "never merged";
  return status === "open" ? "still open" : "";
}

export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const clipped = (words, longest) =>
  words.length > longest ? `${words.slice(0, longest - 1)}…` : words;
