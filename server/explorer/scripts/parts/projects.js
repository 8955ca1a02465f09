// The projects of a workspace, each with what the sources cover of it.

import { href } from "../address.js";
import { el } from "../dom.js";
import { projectOf, versionOf, versionOrder } from "../keys.js";
import { count } from "../wording.js";
import { batched } from "./lists.js";

/** Those with the most releases come first. */
export function projectsOf(sources) {
  const pairs = sources.flatMap((source) => source.projects.map((name) => ({ name, source })));
  const projects = [...Map.groupBy(pairs, (pair) => pair.name)].map(([name, group]) => {
    const own = group.map((pair) => pair.source);
    const isOwn = (key) => `${projectOf(key)}/`.startsWith(`${name}/`);
    return { name, own, releases: [...new Set(own.flatMap((one) => one.releases))].filter(isOwn) };
  });
  return projects.sort((a, b) => b.releases.length - a.releases.length || a.name.localeCompare(b.name));
}

export const projectList = (projects) => batched(el("ul.starters"), projects, card, { name: "projects" });

function card({ name, own, releases }) {
  const until = own
    .map((one) => one.known_until ?? "")
    .toSorted()
    .at(-1);
  const newest = releases.map(versionOf).sort(versionOrder).at(-1);
  const facts = [
    count(own.length, "source"),
    releases.length > 0 && count(releases.length, "release"),
    (newest || until) && `known up to ${newest || until}`,
    own.some((one) => one.cut_off) && "partly cut off",
  ];
  return el(
    "li",
    el(
      "a.starter",
      { href: href("project", { name }) },
      el("strong", name),
      el("p.faint", facts.filter(Boolean).join(" · ")),
    ),
  );
}
