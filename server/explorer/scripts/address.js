// All that a page shows follows from its address, `#/page?name=value`, so any view can be shared.

const DATED_PAGES = new Set(["ask", "project", "trace", "show", "backport"]);

/** Whether a page can show the graph as it was on a day. */
export const isDated = (page) => DATED_PAGES.has(page || "ask");

export function current() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page, params: new URLSearchParams(query) };
}

const pairsOf = (values) => (Symbol.iterator in values ? [...values] : Object.entries(values));

/** Parameters from pairs, an object or other parameters. A list repeats its name; empty values are left out. */
export function paramsOf(values = {}) {
  const params = new URLSearchParams();
  for (const [name, value] of pairsOf(values)) {
    for (const one of [value].flat()) if (one !== "" && one != null) params.append(name, one);
  }
  return params;
}

/** A link keeps the day that the reader chose, unless `values` has an `as_of` of its own. */
export function href(page, values = {}) {
  const pairs = pairsOf(values);
  const keepsDay = isDated(page) && !pairs.some(([name]) => name === "as_of");
  const query = String(paramsOf(keepsDay ? [...pairs, ["as_of", chosenDay()]] : pairs));
  return `#/${page}${query && "?"}${query}`;
}

export function chosenDay() {
  const { page, params } = current();
  return isDated(page) ? params.get("as_of") : null;
}

/** The current address with some parameters replaced. */
export function hrefWith(changes) {
  const { page, params } = current();
  const kept = [...params].filter(([name]) => !Object.hasOwn(changes, name));
  return href(page, [...kept, ...Object.entries(changes)]);
}

/** Records a change within the page, such as a selection, without drawing it again. */
export function amend(changes) {
  history.replaceState(history.state, "", hrefWith(changes));
}

/** Opens an address. The current one is loaded again, since the graph may have changed. */
export function go(address) {
  if (address === location.hash) dispatchEvent(new HashChangeEvent("hashchange"));
  else location.hash = address;
}
