// What a node's key says of it: its family, which gives its colour, and its short name.

const PREFIXED = /^(?<prefix>entry|api|hw|backend|platform|project|component|file|source):(?<rest>.+)$/s;
const RELEASE = /^[^\s#@:]+@v(?<version>\d\S*)$/;
const CHANGE = /^[^\s#@:]+(#\d+|@[0-9a-f]{7,64})$/;
const WITHIN_PROJECT = new Set(["api", "component", "file"]);
const FAMILY_OF_PREFIX = {
  entry: "change",
  api: "api",
  hw: "hardware",
  backend: "backend",
  platform: "backend",
};

export const FAMILIES = {
  change: "Change or issue",
  api: "API",
  hardware: "Hardware",
  backend: "Backend or platform",
  other: "Release or other",
};

export const isKey = (words) =>
  !/\s/.test(words) && [PREFIXED, RELEASE, CHANGE].some((form) => form.test(words));

export function familyOf(key) {
  const prefix = key.match(PREFIXED)?.groups.prefix;
  if (prefix) return FAMILY_OF_PREFIX[prefix] ?? "other";
  return RELEASE.test(key) ? "other" : "change";
}

export const isEntry = (key) => key.startsWith("entry:");

/** Nothing, for hardware and the like. */
export function projectOf(key) {
  const { prefix, rest } = key.match(PREFIXED)?.groups ?? {};
  if (!prefix) return key.split(/[#@]/)[0];
  return prefix === "entry" || WITHIN_PROJECT.has(prefix) ? rest.split(":")[0] : undefined;
}

/** An API or a card goes by its name alone. An entry's digest would tell a reader nothing. */
export function short(key) {
  const { prefix, rest } = key.match(PREFIXED)?.groups ?? {};
  if (!prefix) return key;
  if (prefix === "entry") return `${projectOf(key)} entry`;
  return WITHIN_PROJECT.has(prefix) ? rest.slice(rest.indexOf(":") + 1) : rest;
}

export const versionOf = (key) => key.match(RELEASE)?.groups.version ?? key;

export const versionOrder = new Intl.Collator("en", { numeric: true }).compare;

/** One edge's name in an address, and among the graph's elements. */
export const edgeId = (edge) => [edge.subject, edge.relation, edge.object, edge.basis].join(" ");

export const distinctEdges = (edges) => [...new Map(edges.map((edge) => [edgeId(edge), edge])).values()];
