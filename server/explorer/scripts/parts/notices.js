// What the sources do not cover, what was not found, and what went wrong.

import { current, hrefWith } from "../address.js";
import { el } from "../dom.js";
import { keyLink } from "./links.js";
import { prose } from "./quotes.js";

export function notes(lines) {
  const items = lines.map((line) => el("li", prose(line)));
  return items.length > 0 && el("ul.notes", { "aria-label": "What the sources cover" }, items);
}

export const nothing = (words) => el("p.verdict.empty", words);

/** The server's message, with links to the keys that may have been meant. */
export function failure({ message, candidates = [] }) {
  const link = (key) => el("a.key", { href: hrefWith({ topic: key }) }, key);
  const choices = candidates.map((key) => (current().page === "trace" ? link(key) : keyLink(key, key)));
  return el(
    "div.failure",
    { role: "alert" },
    el("p", prose(message)),
    choices.length > 0 && el("p.chips", choices),
  );
}
