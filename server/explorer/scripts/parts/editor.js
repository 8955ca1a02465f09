// A plain text area with line numbers. It outlives a run, so that focus, caret and undo do too.

import { el, fill } from "../dom.js";
import { recalled, remember } from "../memory.js";

const [FEWEST_ROWS, MOST_ROWS] = [7, 24];

export class Editor {
  #area;
  #numbers = el("div.numbers", { "aria-hidden": "true" });

  constructor(attributes) {
    this.#area = el("textarea", {
      ...attributes,
      spellcheck: "false",
      autocapitalize: "off",
      wrap: "off",
      oninput: () => {
        remember("draft", this.#area.value);
        this.#number();
      },
      onscroll: () => (this.#numbers.scrollTop = this.#area.scrollTop),
      onkeydown: (event) => {
        if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.#area.form.requestSubmit();
      },
    });
    this.element = el("div.editor", el("div.gutter", this.#numbers), this.#area);
  }

  /** Shows this text, or the edit of it that was left unsent. */
  load(sent) {
    const text = recalled("draft") ?? sent;
    if (this.#area.value !== text) this.#area.value = text; // setting it ends the undo history
    this.#number();
  }

  /** Once sent, an edit has an address of its own. */
  dropDraft() {
    remember("draft", undefined);
  }

  mark(line) {
    this.#numbers.children[line - 1]?.classList.add("faulty");
  }

  #number() {
    const lines = this.#area.value.split("\n");
    this.#area.rows = Math.min(Math.max(lines.length + 1, FEWEST_ROWS), MOST_ROWS);
    fill(
      this.#numbers,
      lines.map((_, index) => el("div", String(index + 1))),
    ).scrollTop = this.#area.scrollTop;
  }
}
