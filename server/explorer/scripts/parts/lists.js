// Long lists, drawn a batch at a time; and sections with an index.

import { el } from "../dom.js";
import { recalled, remember } from "../memory.js";

const BATCH = 25;

/**
 * Fills `list`, which stands in `frame`, and says how much is left: a cut list never looks whole.
 * With a `name`, Back finds it as long as it was left.
 */
export function batched(list, items, draw, { frame = list, size = BATCH, name } = {}) {
  const tally = el("span.faint");
  const more = el("p.more", el("button.button", { type: "button", onclick: showMore }, "Show more"), tally);
  let shown = 0;

  function extend(howMany) {
    const added = items.slice(shown, shown + howMany).map((item) => draw(item));
    list.append(...added);
    shown += added.length;
    tally.textContent = `${shown} of ${items.length}`;
    more.hidden = shown === items.length;
    return added;
  }

  function showMore() {
    const [first] = extend(size * 4);
    if (name) remember(`list ${name}`, shown);
    first.tabIndex = -1;
    first.focus();
  }

  extend(recalled(`list ${name}`) ?? size);
  return el("div", frame, more);
}

export function section(title, size, ...content) {
  const heading = el("h2", { tabindex: -1 }, title, size != null && el("span.count", String(size)));
  return el("section.section", heading, content);
}

/** Closed at first; Back finds it as it was left. */
export function fold(summary, ...content) {
  const ontoggle = ({ target }) => remember(`fold ${summary}`, target.open);
  return el("details.fold", { open: recalled(`fold ${summary}`), ontoggle }, el("summary", summary), content);
}

/** Buttons that jump to each of several sections. */
export function sectionIndex(sections) {
  const jump = ({ firstChild: heading }) => {
    const onclick = () => {
      heading.focus({ preventScroll: true });
      heading.scrollIntoView();
    };
    return el("button.chip", { type: "button", onclick }, [...heading.cloneNode(true).childNodes]);
  };
  return sections.length > 2 && el("nav.chips", { "aria-label": "Sections" }, sections.map(jump));
}
