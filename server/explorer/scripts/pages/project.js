// The projects of a workspace; and one project's releases, so that a reader sees which of them to avoid.

import { amend, href } from "../address.js";
import { get } from "../api.js";
import { el, fill } from "../dom.js";
import { versionOf } from "../keys.js";
import { intro, pageForm, searchBar } from "../parts/forms.js";
import { keyLink } from "../parts/links.js";
import { section } from "../parts/lists.js";
import { notes, nothing } from "../parts/notices.js";
import { projectList, projectsOf } from "../parts/projects.js";
import { resultCard, resultList } from "../parts/results.js";
import { starters } from "../parts/starters.js";
import { isGuess, releaseAxis } from "../timeline/releases.js";
import { count } from "../wording.js";

export const title = (params) => params.get("name") || "Projects";

export function head(params) {
  const box = { name: "name", label: "Project", placeholder: "A project's name", action: "Show" };
  return [
    params.get("name")
      ? el("h1.unseen", title(params))
      : intro("Projects", "Each one's releases, with what they broke and the releases that fixed it."),
    pageForm("project", searchBar(params, box)),
  ];
}

export async function body(params, signal) {
  if (!params.get("name")) return projectList(projectsOf((await get("sources", {}, signal)).sources));
  const history = await get("releases", { project: params.get("name") }, signal);
  const { project, regressions } = history;
  const releases = history.releases.map((release) => ({
    ...release,
    regressions: regressions.filter((one) => one.affected.includes(release.key)),
    mended: regressions.filter((one) => one.fixed_in.includes(release.key)),
  }));
  const offer = (name) => ({ kind: "Package", words: name, address: href("project", { name }) });
  const packages = starters("With releases of their own", history.packages.map(offer));
  if (releases.length === 0) {
    const changes = href("ask", { question: `list all changes of ${project}`, project });
    return [
      nothing([
        `The sources hold no release of ${project}. `,
        el("a", { href: changes }, "List its changes"),
      ]),
      notes(history.notes),
      packages,
    ];
  }
  const details = el("div");
  const chosen = releases.find(({ key }) => versionOf(key) === params.get("release")) ?? releases.at(-1);
  const axis = releaseAxis({ releases, regressions }, chosen, (release) => {
    if (details.isConnected) amend({ release: versionOf(release.key) });
    fill(details, releaseDetails(project, release, releases[releases.indexOf(release) - 1]));
  });
  return [verdict(project, releases), axis, notes(history.notes), details, packages];
}

function verdict(project, releases) {
  const known = (release) => release.regressions.filter((one) => !isGuess(one)).length;
  const flawed = releases.filter(known).length;
  const sound = releases.findLast((release) => release.has_notes && !known(release));
  const words = flawed
    ? `${flawed} of ${count(releases.length, "release")} of ${project} ${flawed === 1 ? "has" : "have"} known regressions.`
    : `No source states a regression in a release of ${project}.`;
  return el(
    "p.verdict",
    words,
    flawed > 0 && sound && ` The newest with none is ${versionOf(sound.key)}.`,
    el("small.faint", "A regression is known only once a source tells of its fix."),
  );
}

function releaseDetails(project, release, previous) {
  const { key, breaking, regressions, mended } = release;
  const [from, to] = [previous && versionOf(previous.key), versionOf(key)];
  const part = (name, results, card) =>
    results.length > 0 && section(name, results.length, resultList(results, card));
  const fixes = (some) => some.map((one) => ({ ...one.fix, regression: one }));
  const parts = [
    part("Regressions that it has, listed by their fixes", fixes(regressions), fixCard),
    part("Breaking changes", breaking),
    part("Regressions that it fixes", fixes(mended), fixCard),
  ];
  return [
    el(
      "div.summary.chosen",
      el("h2", `${project} ${to}`),
      el("a", { href: href("show", { key }) }, "All its changes"),
      from && el("a", { href: href("upgrade", { project, from, to }) }, `Upgrade from ${from}`),
    ),
    parts.some(Boolean)
      ? parts
      : el("p.faint", "The sources record no breaking change or regression for it."),
  ];
}

function fixCard(fix) {
  const { affected, fixed_in: fixedIn } = fix.regression;
  const link = (key) => [" ", keyLink(key, versionOf(key))];
  return resultCard(
    fix,
    el(
      "p.remark",
      "Since",
      link(affected[0]),
      fixedIn.length > 0 ? [" · fixed in", fixedIn.map(link)] : " · no known release has the fix",
    ),
  );
}
