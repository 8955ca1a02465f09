// Requests to the server that the page came from. Paths are relative, so it also works behind a proxy's prefix.

import { amend, chosenDay, current, paramsOf } from "./address.js";

const STORED_TOKEN = "changegraph-token";
const DATED_ROUTES = new Set([
  "ask",
  "backport",
  "edges",
  "list",
  "neighbourhood",
  "releases",
  "show",
  "trace",
]);

export class ServerError extends Error {
  constructor({ code, message, candidates = [] }) {
    super(message);
    Object.assign(this, { code, candidates });
  }
}

/** The token lasts as long as the tab. */
export const keepToken = (token) => sessionStorage.setItem(STORED_TOKEN, token);

export const hasToken = () => sessionStorage.getItem(STORED_TOKEN) !== null;

/** Moves a token out of the address, so that a copied link never holds it. */
export function takeTokenFromAddress() {
  if (location.hash.startsWith("#token=")) {
    history.replaceState(null, "", `#/?${location.hash.slice(1).replaceAll("+", "%2B")}`);
  }
  const token = current().params.get("token");
  if (token === null) return;
  keepToken(token);
  amend({ token: null });
}

export async function get(command, values, signal) {
  const params = paramsOf(values);
  if (chosenDay() && DATED_ROUTES.has(command)) params.set("as_of", chosenDay());
  return (await request(`api/${command}?${params}`, {}, { signal })).json();
}

export function sparql(query, accept, signal) {
  const headers = { Accept: accept, "Content-Type": "application/sparql-query" };
  return request("sparql", headers, { method: "POST", body: query, signal });
}

async function request(path, headers, options) {
  if (hasToken()) {
    // Unlike a bearer token, a password can hold any character.
    const bytes = new TextEncoder().encode(`explorer:${sessionStorage.getItem(STORED_TOKEN)}`);
    headers.Authorization = `Basic ${btoa(String.fromCharCode(...bytes))}`;
  }
  const response = await fetch(path, { headers, ...options }).catch((error) => {
    if (error.name === "AbortError") throw error;
    const message = "The server does not answer. Try again once it is running.";
    throw new ServerError({ code: "unreachable", message });
  });
  if (response.ok) return response;
  const isOurs = response.headers.get("content-type")?.startsWith("application/json");
  const problem = isOurs ? (await response.json()).error : null;
  throw new ServerError(problem ?? { code: "failure", message: `The server replied ${response.status}.` });
}
