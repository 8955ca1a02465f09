// A project's releases along a time axis. A bar runs under the releases that have a regression, up to its fix.

import { el, fill } from "../dom.js";
import { versionOf } from "../keys.js";
import { count, daysBetween } from "../wording.js";

const MOST_LANES = 6;

export const isGuess = (regression) => regression.fix.basis === "inferred";

/** `releases` have their `regressions`. `onChoose` is given a release, at first the `chosen` one. */
export function releaseAxis({ releases, regressions }, chosen, onChoose) {
  const columns = new Map(releases.map(({ key }, index) => [key, index]));
  const bars = barsOf(regressions, columns);
  const lanes = el("div.lanes");
  const crowding = el("li.hint");
  const buttons = releases.map((release, index) => stop(release, releases[index - 1], () => choose(release)));

  function choose(release) {
    const column = columns.get(release.key);
    buttons.forEach((button, index) => button.setAttribute("aria-pressed", index === column));
    const placed = packed(bars, column);
    fill(lanes, placed.map(drawn));
    crowding.textContent =
      placed.length < bars.length
        ? `${placed.length} of ${bars.length} bars; the chosen release's come first.`
        : "";
    onChoose(release);
  }

  choose(chosen);
  const style = { gridTemplateColumns: `repeat(${releases.length}, minmax(132px, 220px))` };
  const scroller = el("div.scroller", el("div.axis", { style }, buttons, lanes));
  requestAnimationFrame(() => {
    const button = buttons[columns.get(chosen.key)];
    scroller.scrollLeft = button.offsetLeft + (button.offsetWidth - scroller.clientWidth) / 2;
  });
  const legend = el(
    "ul.legend",
    el("li.stroke.repair", "Releases that have a regression"),
    el("li.stroke.inferred", "Its cause is inferred"),
    crowding,
  );
  return el("section.panel.timeline", { "aria-label": "Releases" }, scroller, bars.length > 0 && legend);
}

function stop(release, previous, onclick) {
  const guessed = release.regressions.filter(isGuess).length;
  const known = release.regressions.length - guessed;
  const days = daysBetween(previous?.date, release.date);
  return el(
    `button.stop.${known ? "flawed" : ""}`,
    { type: "button", onclick },
    el("strong", versionOf(release.key)),
    el("span.faint", release.date ?? "No date", days > 0 && ` +${days} d`),
    el("span.faint", release.has_notes ? count(release.changes, "change") : "No notes"),
    release.breaking.length > 0 && el("span.badge.deprecation", `${release.breaking.length} breaking`),
    known > 0 && el("span.badge.breaking", count(known, "regression")),
    guessed > 0 && el("span.badge.inferred", `${guessed} inferred`),
  );
}

/** Regressions that lasted alike share a bar. A fix on a stable branch breaks it in two. */
function barsOf(regressions, columns) {
  const stretches = regressions.flatMap((regression) => {
    const held = new Set(regression.affected.map((key) => columns.get(key)));
    return [...held]
      .filter((column) => !held.has(column - 1))
      .map((first) => {
        let last = first;
        while (held.has(last + 1)) last += 1;
        const fixedIn = regression.fixed_in.find((key) => columns.get(key) > last);
        return { first, last, fixedIn, isInferred: isGuess(regression) };
      });
  });
  return [...Map.groupBy(stretches, JSON.stringify).values()].map((same) => ({
    ...same[0],
    size: same.length,
  }));
}

function packed(bars, column) {
  const distance = ({ first, last }) => Math.max(first - column, column - last, 0);
  const lanes = Array.from({ length: MOST_LANES }, () => []);
  for (const bar of bars.toSorted((a, b) => distance(a) - distance(b) || a.isInferred - b.isInferred)) {
    const lane = lanes.findIndex((held) =>
      held.every(({ first, last }) => last < bar.first || bar.last < first),
    );
    lanes[lane]?.push({ ...bar, lane });
  }
  return lanes.flat();
}

function drawn({ first, last, lane, size, fixedIn, isInferred }) {
  const words = fixedIn ? `${size} fixed in ${versionOf(fixedIn)}` : `${size} with no released fix`;
  const style = { gridColumn: `${first + 1} / ${last + 2}`, gridRow: lane + 1 };
  return el(`p.bar.${isInferred ? "inferred" : ""}`, { style, title: words }, el("span", words));
}
