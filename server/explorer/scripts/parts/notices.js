// What the sources do not cover, what was not found, and what went wrong.

import { current, href, hrefWith } from "../address.js";
import { el } from "../dom.js";
import { familyOf, projectOf, short } from "../keys.js";
import { forTheWeb, withoutCandidates } from "../remedies.js";
import { prose } from "./quotes.js";

export function notes(lines, label = "What the sources cover") {
  const items = lines.map((line) => el("li", prose(forTheWeb(line))));
  return items.length > 0 && el("ul.notes", { "aria-label": label }, items);
}

export const nothing = (words) => el("p.verdict.empty", words);

/** The server's message, with links to what may have been meant. */
export function failure({ code, message, candidates = [] }) {
  const { params } = current();
  const question = params.get("key") ?? params.get("topic");
  const isLost = code === "unknown-key" && candidates.length === 0 && question;
  const choices = isLost
    ? [el("a", { href: href("ask", { question }) }, "Search for it in words")]
    : candidates.map((key) => candidate(key, candidates, message));
  return el(
    "div.failure",
    { role: "alert" },
    el("p", prose(forTheWeb(candidates.length > 0 ? withoutCandidates(message) : message))),
    choices.length > 0 && el("p.chips", choices),
  );
}

function candidate(key, all, message) {
  const { page, params } = current();
  const corrected = params.getAll("key").map((typed) => (message.includes(`'${typed}'`) ? key : typed));
  const changes = { trace: { topic: key }, backport: { key: corrected } }[page];
  const hasNamesake = all.some((other) => other !== key && short(other) === short(key));
  return el(
    `a.key.${familyOf(key)}`,
    { href: changes ? hrefWith(changes) : href("show", { key }), title: key },
    short(key),
    hasNamesake && ` (${projectOf(key) ?? familyOf(key)})`,
  );
}
