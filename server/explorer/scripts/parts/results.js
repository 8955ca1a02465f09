// A result: its keys and standing, its quote, the path to it, and what happened to it afterwards.

import { href } from "../address.js";
import { el } from "../dom.js";
import { distinctEdges, edgeId, familyOf, isEntry, short, versionOf } from "../keys.js";
import { fateOf } from "../wording.js";
import { basisBadge, edgeItems } from "./edges.js";
import { keyLink, webLink } from "./links.js";
import { batched } from "./lists.js";
import { prose, quote, titleIn } from "./quotes.js";

const MOST_RELEASES = 3;
const MOST_QUOTES = 2;

/** When it shipped, or that it did not. */
export function standing(record) {
  return [
    fateOf(record) && el("span.badge.unshipped", fateOf(record)),
    record.releases
      .slice(0, MOST_RELEASES)
      .map((key) => el("a.badge", { href: href("show", { key }), title: key }, `v${versionOf(key)}`)),
    record.date && el("time.faint", record.date),
  ];
}

/** `extra` stands under the quote. */
export function resultCard(result, extra = null) {
  const [key] = result.keys;
  const isFresh = (one, index) => index === 0 || !result.evidence[0].quote.includes(one.quote);
  const evidence = result.evidence.filter(isFresh).slice(0, MOST_QUOTES);
  const view = { seenFrom: result.keys, quoted: evidence.map((one) => one.quote) };
  const later = new Set(result.later.map(edgeId));
  const via = distinctEdges(result.via).filter((edge) => !later.has(edgeId(edge)));
  const isNamedOnly = key && [key, short(key)].includes(result.title);
  const isChange = key && familyOf(key) === "change";
  const heading = evidence[0] && !isNamedOnly ? titleIn(evidence[0], result.title) : null;
  const numbered = result.keys.filter((one) => !isEntry(one));
  return el(
    `li.result.${result.basis ?? ""}`,
    el(
      "div.standing",
      (numbered.length > 0 ? numbered : result.keys).map((one) => keyLink(one)),
      standing(result),
      basisBadge(result),
      result.why.includes("states the answer") && el("span.badge.answering", "states the answer"),
      el(
        "span.actions",
        isChange && el("a", { href: href("trace", { topic: key }), "aria-label": `Trace ${key}` }, "Trace"),
        webLink(result.url),
      ),
    ),
    !isNamedOnly && !heading && el("h3", prose(result.title)),
    evidence.map((one, index) => quote(one, index === 0 ? heading : null)),
    extra,
    via.length > 0 && el("ul.edges", edgeItems(via, view)),
    later.size > 0 && el("div.later", el("h4", "Afterwards"), el("ul.edges", edgeItems(result.later, view))),
    result.why.length > 0 &&
      el(
        "details.why",
        el("summary", "Why it is here"),
        el(
          "ul",
          result.why.map((why) => el("li", why)),
        ),
      ),
  );
}

export function resultList(results, card = (result) => resultCard(result)) {
  return batched(el("ol.results"), results, card, { name: `${results.length} ${results[0]?.keys}` });
}
