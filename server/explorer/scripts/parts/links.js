// Links to a node's page, and to the web.

import { href } from "../address.js";
import { el } from "../dom.js";
import { familyOf, short } from "../keys.js";

const WEB_ADDRESS = /^https?:\/\/(?<host>[^\s/?#]+)\S*$/i;

export function keyLink(key, words = short(key)) {
  return el(`a.key.${familyOf(key)}`, { href: href("show", { key }), title: key }, words);
}

/** A source may give any URL, `javascript:` included: all but http(s) give null. */
export function webLink(url, words) {
  const host = url?.match(WEB_ADDRESS)?.groups.host;
  if (!host) return null;
  return el("a.outside", { href: url, target: "_blank", rel: "noopener noreferrer" }, words ?? host);
}
