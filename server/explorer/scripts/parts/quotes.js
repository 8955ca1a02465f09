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

const wordsOf = (evidence) => evidence.quote.replace(LINK_TARGET, "");

/** How much of a quote's start says what this title says, markup aside; 0 if it starts otherwise. */
export function leadOf(evidence, title) {
  const whole = wordsOf(evidence);
  const [wanted, found] = [title, whole].map((words) => [...words.matchAll(/[\p{L}\p{N}]/gu)]);
  if (wanted.length === 0 || wanted.some(([letter], index) => letter !== found[index]?.[0])) return 0;
  const { index, 0: last } = found[wanted.length - 1];
  // It runs on to a space, so that no word or span of code is cut in two.
  let end = index + last.length;
  const isInCode = () => whole.slice(0, end).split(/`+/).length % 2 === 0;
  while (end < whole.length && (/\S/.test(whole[end]) || isInCode())) end += 1;
  return end;
}

/** The first `lead` characters stand out, in place of a heading. */
export function quote(evidence, lead = 0) {
  const whole = wordsOf(evidence);
  const drawn = (text) => [lead > 0 && el("strong", prose(text.slice(0, lead))), prose(text.slice(lead))];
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
