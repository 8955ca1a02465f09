// Stands in for a page when the server wants its token.

import { go } from "../address.js";
import { hasToken, keepToken } from "../api.js";
import { el } from "../dom.js";

export function tokenForm() {
  const input = el("input", { type: "password", required: true, autofocus: true, autocomplete: "off" });
  const onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    go(location.hash || "#/");
  };
  return el(
    "form.panel.token",
    { onsubmit },
    el("h2", "This server wants a token"),
    el("p.faint", "It is the server's ", el("code", "CHANGEGRAPH_TOKEN"), ". Only this tab keeps it."),
    hasToken() && el("p.failure", { role: "alert" }, "The server refused that token."),
    el("label.field", "Token", input),
    el("button.button.primary", "Continue"),
  );
}
