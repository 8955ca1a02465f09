// A source's own words, with their place.

import { el, fill } from "../dom.js";
import { clipped } from "../wording.js";
import { webLink } from "./links.js";

const LONGEST_QUOTE = 420;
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

export function quote(evidence) {
  const whole = evidence.quote.replace(LINK_TARGET, "");
  const words = el("blockquote", { tabindex: -1 }, prose(clipped(whole, LONGEST_QUOTE)));
  const unfold = (event) => {
    event.target.remove();
    fill(words, prose(whole)).focus();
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
