// A source's own words, with their place.

import { el, fill } from "../dom.js";
import { clipped } from "../wording.js";
import { webLink } from "./links.js";

const LONGEST_QUOTE = 420;
const LONGEST_PREFIX = 60; // letters before a title: a component, or a table's first cells
const LINK_TARGET = /(?<=\])\(https?:\/\/[^\s()]{1,300}\)/g;
const COMMIT_KEY = /^[^\s#@:]+@[0-9a-f]{7,64}$/;

/** Text in which backticks mark code. No other markup is read. */
export function prose(words) {
  const pieces = words.split(/`{1,2}([^`]+)`{1,2}/);
  return pieces.map((piece, index) => (index % 2 ? el("code", piece) : piece));
}

export function placeOf({ source, line }) {
  return webLink(source, source) ?? (line && !COMMIT_KEY.test(source) ? `${source}:${line}` : source);
}

const wordsOf = (evidence) => evidence.quote.replace(LINK_TARGET, "");

/** The `[start, end]` of a title near a quote's beginning, markup aside; null if it is not there. */
export function titleIn(evidence, title) {
  const opening = wordsOf(evidence).slice(0, LONGEST_QUOTE - 1);
  const [wanted, found] = [title, opening].map((words) => [...words.matchAll(/[\p{L}\p{N}]/gu)]);
  const isAt = (_, at) => wanted.every(([letter], index) => letter === found[at + index]?.[0]);
  const first = wanted.length > 0 ? found.slice(0, LONGEST_PREFIX).findIndex(isAt) : -1;
  if (first < 0) return null;
  // It runs out to spaces, so that no word or span of code is cut in two.
  const isInCode = (at) => opening.slice(0, at).split(/`+/).length % 2 === 0;
  let [start, end] = [found[first].index, found[first + wanted.length - 1].index];
  while (start > 0 && (/\S/.test(opening[start - 1]) || isInCode(start))) start -= 1;
  while (end < opening.length && (/\S/.test(opening[end]) || isInCode(end))) end += 1;
  return [start, end];
}

/** The range `heading` stands out, in place of a title that would repeat it. */
export function quote(evidence, heading = null) {
  const whole = wordsOf(evidence);
  const [start, end] = heading ?? [0, 0];
  const drawn = (text) => [
    prose(text.slice(0, start)),
    heading && el("strong", prose(text.slice(start, end))),
    prose(text.slice(end)),
  ];
  const words = el("blockquote", { tabindex: -1 }, drawn(clipped(whole, LONGEST_QUOTE)));
  const unfold = (event) => {
    event.target.remove();
    fill(words, drawn(whole)).focus();
  };
  return el(
    "figure.quote",
    words,
    el(
      "figcaption",
      el("cite", { title: `Read by the rule "${evidence.rule}"` }, placeOf(evidence)),
      whole.length > LONGEST_QUOTE && el("button.plain", { type: "button", onclick: unfold }, "Read all"),
    ),
  );
}

export function codeSamples(samples) {
  const figure = ({ label, text }) =>
    el("figure.sample", label && el("figcaption", label), el("pre", { tabindex: 0 }, text));
  return samples?.length > 0 && el("div.samples", samples.map(figure));
}
