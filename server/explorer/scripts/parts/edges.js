// Edges in words, each above the sentence that states it.

import { el } from "../dom.js";
import { BASES, active, basisOf, boundOf, isRepair, passive } from "../wording.js";
import { keyLink } from "./links.js";
import { quote } from "./quotes.js";

export function basisBadge(record) {
  return basisOf(record) && el(`span.badge.${record.basis}`, { title: BASES[record.basis] }, basisOf(record));
}

/** The end that is among `seenFrom` is left out. */
function edgePhrase(edge, seenFrom = [], link = keyLink) {
  const verb = (words) => el(isRepair(edge) ? "span.verb.repair" : "span.verb", words);
  const forwards = () => [verb(active(edge.relation)), " ", link(edge.object), boundOf(edge)];
  let pieces;
  if (seenFrom.includes(edge.subject)) pieces = forwards();
  else if (seenFrom.includes(edge.object) && passive(edge.relation)) {
    pieces = [verb(passive(edge.relation)), " ", link(edge.subject)];
  } else pieces = [link(edge.subject), " ", forwards()];
  return el("span.phrase", pieces, " ", basisBadge(edge));
}

/** Edges that rest on one sentence share an item. `quoted` holds the quotes that are already in view. */
export function edgeItems(edges, { seenFrom = [], quoted = [], link = keyLink } = {}) {
  const bySentence = Map.groupBy(edges, (edge) => `${edge.basis} ${edge.evidence[0]?.quote}`);
  return [...bySentence.values()].map((sharing) => {
    const [{ basis, evidence }] = sharing;
    // Beside a phrase about two other nodes, one with an end left out would be misread.
    const isAboutIt = sharing.every(
      (edge) => seenFrom.includes(edge.subject) || seenFrom.includes(edge.object),
    );
    const phrases = sharing.map((edge) => edgePhrase(edge, isAboutIt ? seenFrom : [], link));
    const distinct = new Map(phrases.map((phrase) => [phrase.textContent, phrase]));
    const isNew = evidence[0] && !quoted.some((shown) => shown.includes(evidence[0].quote));
    return el(`li.edge.${basis}`, el("p.phrases", [...distinct.values()]), isNew && quote(evidence[0]));
  });
}

/** One edge with all its evidence. */
export function edgeInFull(edge, link = keyLink) {
  return el(
    `div.edge.${edge.basis}`,
    el("p.phrases", edgePhrase(edge, [], link)),
    basisOf(edge) && el("p.faint", BASES[edge.basis]),
    edge.evidence.map((one) => quote(one)),
  );
}
