// Draws the page that the address names. A page module exports `title`, `head` and `body`: the first two need
// only the address, so the form stays in place while `body` waits for the server, or fails. A page that also
// exports `refresh` keeps its head from one of its addresses to the next.

import { current, href } from "./address.js";
import { ServerError, takeTokenFromAddress } from "./api.js";
import { announce, el, fill } from "./dom.js";
import { enter, leave, recalled, remember } from "./memory.js";
import * as ask from "./pages/ask.js";
import * as backport from "./pages/backport.js";
import * as project from "./pages/project.js";
import * as show from "./pages/show.js";
import * as sparql from "./pages/sparql.js";
import * as trace from "./pages/trace.js";
import * as upgrade from "./pages/upgrade.js";
import { failure, nothing } from "./parts/notices.js";
import { tokenForm } from "./parts/token.js";
import { watchTheme } from "./theme.js";

const PAGES = new Map(Object.entries({ ask, project, trace, show, upgrade, backport, sparql }));
const NO_PAGE = {
  title: () => "No such page",
  head: () => null,
  body: () => nothing("There is no such page."),
};
const CONFIRMATION_MILLISECONDS = 2000;

const main = document.querySelector("main");
let visit;
let shown;

async function open() {
  depart();
  takeTokenFromAddress();
  enter();
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const { page: named, params } = current();
  const name = named || "ask";
  const page = PAGES.get(name) ?? NO_PAGE;
  const body = el("div.body", el("p.waiting", "Reading the graph…"));
  document.title = `${page.title(params)} · changegraph`;
  for (const link of document.querySelectorAll(".masthead nav a")) {
    const [, linked] = link.hash.match(/^#\/(\w+)/);
    link.href = href(linked);
    link.ariaCurrent = linked === name ? "page" : null;
  }
  if (page === shown && page.refresh) {
    main.lastChild.replaceWith(body);
    page.refresh(params);
  } else fill(main, page.head(params), body);
  shown = page;
  main.ariaBusy = "true";
  if (!document.activeElement.closest("main form")) {
    const isBlank = [...params.keys()].every((one) => one === "as_of");
    ((isBlank && searchBox()) || main).focus({ preventScroll: true });
  }

  const content = await contentOf(page, params, signal);
  if (signal.aborted) return;
  fill(body, content).dataset.drawn = true;
  main.ariaBusy = "false";
  scrollTo(0, recalled("scrolled") ?? 0);
  body.querySelector("[autofocus]")?.focus();
  announce(body.querySelector(".verdict, .tally, h1")?.textContent ?? document.title);
}

function depart() {
  if (main.querySelector("[data-drawn]")) remember("scrolled", scrollY);
  leave();
}

async function contentOf(page, params, signal) {
  try {
    return await page.body(params, signal);
  } catch (error) {
    if (!(error instanceof ServerError || signal.aborted)) reportError(error);
    return error.code === "unauthorized" ? tokenForm() : failure(error);
  }
}

const searchBox = () => main.querySelector("[data-search]");

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select"))
    return;
  event.preventDefault();
  searchBox()?.focus();
  searchBox()?.select();
}

async function copyLink({ target: button }) {
  // Browsers give the clipboard only to loopback and HTTPS, and may refuse it there too.
  const copied = await navigator.clipboard?.writeText(location.href).then(
    () => true,
    () => false,
  );
  if (!copied) return void prompt("Copy this link:", location.href);
  announce((button.textContent = "Copied"));
  setTimeout(() => (button.textContent = "Copy link"), CONFIRMATION_MILLISECONDS);
}

// The browser would restore the scroll position before the content has arrived.
history.scrollRestoration = "manual";
addEventListener("pagehide", depart);
addEventListener("hashchange", open);
addEventListener("keydown", focusSearchOnSlash);
document.getElementById("skip").addEventListener("click", () => main.focus());
document.getElementById("share").addEventListener("click", copyLink);
watchTheme(document.getElementById("theme"));
open();
