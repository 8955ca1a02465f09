// All that a page shows follows from its address, `#/page?name=value`, so any view can be shared.

export function current() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { page, params: new URLSearchParams(query) };
}

/** Parameters from pairs, an object or other parameters. A list repeats its name; empty values are left out. */
export function paramsOf(values = {}) {
  const params = new URLSearchParams();
  for (const [name, value] of Symbol.iterator in values ? values : Object.entries(values)) {
    for (const one of [value].flat()) if (one !== "" && one != null) params.append(name, one);
  }
  return params;
}

export function href(page, values) {
  const query = String(paramsOf(values));
  return `#/${page}${query && "?"}${query}`;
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
