// Forms whose fields are an address's parameters: submitting one opens that address.

import { chosenDay, go, href, hrefWith, isDated } from "../address.js";
import { ServerError, get } from "../api.js";
import { el, fill } from "../dom.js";
import { short, versionOf, versionOrder } from "../keys.js";

const MOST_SUGGESTIONS = 500;

export function pageForm(page, ...content) {
  const onsubmit = (event) => {
    event.preventDefault();
    const values = [...new FormData(event.target)].map(([name, value]) => {
      const control = event.target.elements[name];
      if (control.type === "textarea") return [name, value]; // an error's line counts from its first
      const isList = control.dataset?.several !== undefined;
      return [name, (isList ? value.split(",") : [value]).map((one) => one.trim())];
    });
    go(href(page, values));
  };
  return el("form.query", { onsubmit, role: "search" }, content, isDated(page) && dayChooser());
}

function dayChooser() {
  const day = chosenDay();
  return el(
    "details.filters.day",
    el("summary", "As of", day ? el("span.badge", day) : " today"),
    el(
      "div.panel",
      el("label.field", "What was known on", el("input", { type: "date", name: "as_of", value: day })),
      el(
        "p.more",
        el("button.button", "Go to that day"),
        day && el("a", { href: hrefWith({ as_of: null }) }, "Back to today"),
      ),
    ),
  );
}

export function searchBar(params, { name, label, placeholder, action }) {
  const box = { name, placeholder, type: "search", value: params.get(name), "aria-label": label };
  return el(
    "div.searchbar",
    el("input", { ...box, "data-search": true, autocomplete: "off", spellcheck: "false" }),
    el("button.button.primary", action),
  );
}

/** `suggests` is a node type, whose names are fetched on focus. `several` values are parted by commas. */
export function field(params, name, label, { suggests, several = false, ...attributes } = {}) {
  const value = params.getAll(name).join(", ");
  const input = el("input", { name, value, "data-several": several, autocomplete: "off", ...attributes });
  const list = suggests && el("datalist", { id: `${name}-suggestions` });
  if (list) {
    input.setAttribute("list", list.id);
    input.addEventListener("focus", () => suggest(list, suggests, input.form));
  }
  return [el("label.field", label, input), list];
}

export function choices(params, name, label, values) {
  const chosen = params.getAll(name);
  const choice = (value) =>
    el("label.chip", el("input", { type: "checkbox", name, value, checked: chosen.includes(value) }), value);
  return el("fieldset", el("legend", label), el("div.chips", values.map(choice)));
}

export function intro(heading, words) {
  return el("header.intro", el("h1", heading), el("p", words));
}

/** Only the parameters that a command takes: the address also holds the state of the view. */
export const only = (params, names) => [...params].filter(([name]) => names.includes(name));

/** Releases and components are those of the projects that the form names. */
async function suggest(list, type, form) {
  const typed = ["release", "component"].includes(type) ? form.elements.project.value : "";
  const project = typed.split(",").map((name) => name.trim());
  fill(list);
  try {
    const { nodes } = await get("list", { type, project, limit: type === "release" ? 0 : MOST_SUGGESTIONS });
    const names = [...new Set(nodes.map(({ key }) => (type === "release" ? versionOf(key) : short(key))))];
    if (type === "release") names.sort(versionOrder).reverse();
    fill(
      list,
      names.slice(0, MOST_SUGGESTIONS).map((value) => el("option", { value })),
    );
  } catch (error) {
    // The field works without suggestions, and submitting it reports the fault.
    if (!(error instanceof ServerError)) throw error;
  }
}
