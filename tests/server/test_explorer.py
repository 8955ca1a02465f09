"""The explorer in a real browser. Every test also fails on a script error or a request to another origin."""

import itertools
import json
import os
import re
import shutil
import subprocess
from urllib.parse import urlencode

import pytest

from changegraph import KnowledgeBase

pytestmark = pytest.mark.browser

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
CYTOSCAPE = "document.querySelector('.canvas')._cyreg.cy"
# The page hears of a new address a moment later; until then it would pass for settled.
BUSY_AT_ONCE = """navigation.addEventListener("navigate", (event) => {
    if (event.hashChange) document.querySelector("main").ariaBusy = "true";
})"""
MARKUP = """<img src=x onerror="window.ran=1"><script>window.ran=1</script>"""
TOKEN = "flour+water+salt+yeast"


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert path, f"Put one of these on PATH: {', '.join(BROWSERS)}."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=FLAGS)


@pytest.fixture
def visit(browser, mill_server):
    """Opens an address in a new profile, and waits until it is drawn."""
    contexts, faults = [], []

    def open_page(address="", server=mill_server, context=None, **params):
        def refuse(route):
            faults.append(route.request.url)
            route.abort()

        def note(message):  # breaches of the Content-Security-Policy arrive here
            if message.type in ("error", "warning") and "Failed to load resource" not in message.text:
                faults.append(message.text)

        contexts.append(browser.new_context(**context or {}))
        contexts[-1].route(re.compile(f"^(?!{re.escape(server.url)})"), refuse)
        contexts[-1].add_init_script(BUSY_AT_ONCE)
        page = contexts[-1].new_page()
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto(address if "://" in address else f"{server.url}#/{address}?{urlencode(params)}".rstrip("?"))
        return settled(page)

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def odd_server(serving, tmp_path_factory):
    """Hostile pull requests, a hub, and a fix whose cause only blame knows."""
    folder = tmp_path_factory.mktemp("odd")
    pull = {"state": "MERGED", "mergedAt": "2026-06-01T12:00:00Z", "title": f"Sift {MARKUP}"}
    pulls = [
        pull | {"number": 1, "url": "https://github.com/example/mill/pull/1", "body": f"Add `{MARKUP}`."},
        pull | {"number": 2, "url": "javascript:window.ran=1", "body": f"Reverts #1 for `{MARKUP}`."},
    ]
    (folder / "pulls.json").write_text(json.dumps(pulls))
    entries = "".join(f"- Fix `mill.hub` for sack {number} (#{number})\n" for number in range(100, 140))
    (folder / "CHANGELOG.md").write_text(f"# mill changelog\n\n## 1.0.0\n\n{entries}")
    (clone := folder / "mill").mkdir()
    git = ["git", "-C", clone, "-c", "user.name=Miller", "-c", "user.email=miller@example.org"]
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run([*git, "init", "--quiet"], check=True, env=environment)
    for message, total in [
        ("Weigh sacks net (#11)", "sum(sacks) + tare * len(sacks)"),
        ("Fix the net weight of sacks (#12)", "sum(sacks) - tare * len(sacks)"),
    ]:
        (clone / "scale.py").write_text(f"def weigh(sacks, tare):\n    return {total}\n")
        subprocess.run([*git, "add", "."], check=True, env=environment)
        subprocess.run([*git, "commit", "-m", message], check=True, env=environment)
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(folder / "pulls.json", folder / "CHANGELOG.md", project="mill", embed=False)
    knowledge.ingest(clone, embed=False, blame=True)
    with serving(folder / ".changegraph") as running:
        yield running


def settled(page):
    page.wait_for_selector("main[aria-busy=false]:not(:has([aria-busy=true]))", timeout=90_000)
    return page


def texts(page, selector):
    return settled(page).locator(selector).all_text_contents()


def drawn(page):
    """Each node of the graph, with its box on the canvas."""
    boxes = f"Object.fromEntries({CYTOSCAPE}.nodes().map(node => [node.id(), node.renderedBoundingBox()]))"
    return settled(page).evaluate(boxes)


def click_graph(page, position):
    page.locator(".canvas").click(position=settled(page).evaluate(f"{CYTOSCAPE}.{position}"))


def tab_to(page, selector):
    for _ in range(120):
        if page.locator(f"{selector}:focus").count():
            return
        page.keyboard.press("Tab")
    pytest.fail(f"The Tab key does not reach {selector}.")


def test_an_answer_has_its_quote_later_history_and_coverage(visit):
    page = visit()
    page.keyboard.type("splitting the ledger into pages\n")
    assert "Split the ledger into pages (#398)" in texts(page, ".result > .quote blockquote")
    assert "its regression was fixed by mill#415 " in texts(page, ".later .phrase")
    assert any("3.2" in note for note in texts(page, ".notes li"))
    assert {"mill#398", "mill#415"} <= drawn(page).keys()


def test_filters_narrow_the_answer_and_are_kept(visit):
    page = visit("ask", question="ledger pages")
    page.get_by_text("Filters").click()
    page.get_by_label("Release").fill("3.1, 3.3")
    page.get_by_label("fix", exact=True).check()
    page.get_by_role("button", name="Apply").click()
    assert sorted(texts(page, ".result > .standing .key")) == ["mill#415", "mill#418"]
    page.reload()
    assert texts(page, ".filters .badge") == ["release: 3.1", "release: 3.3", "kind: fix"]


def test_a_cut_list_says_so(visit, odd_server):
    page = visit("ask", question="list all fixes in 3.1", limit=1)
    assert texts(page, ".tally") == ["1 of 2 results"]
    page.get_by_role("link", name="Show all").click()
    assert texts(page, ".tally") == ["2 results"]
    page = visit("show", odd_server, key="mill@v1.0.0")
    assert texts(page, ".more:not([hidden]) span") == ["25 of 40"]
    page.get_by_role("button", name="Show more").click()
    assert len(texts(page, ".result")) == 40


def test_a_click_expands_a_node_or_shows_an_edges_sentence(visit):
    page = visit("show", key="398")
    assert "mill#418" not in drawn(page)
    click_graph(page, "$id('mill#415').renderedPosition()")
    assert "mill#418" in drawn(page)
    click_graph(page, "$id('mill#418').connectedEdges()[0].renderedMidpoint()")
    assert "a regression from #415" in texts(page, ".inspector blockquote")[0]


def test_a_hub_grows_in_helpings_and_no_nodes_overlap(visit, odd_server):
    page = visit("show", odd_server, key="mill.hub")
    sizes = [len(drawn(page))]
    for _ in range(3):
        page.locator(".canvas").press("Enter")
        sizes.append(len(drawn(page)))
    assert sizes == [11, 21, 31, 41]
    for a, b in itertools.combinations(drawn(page).values(), 2):
        assert a["x2"] < b["x1"] or b["x2"] < a["x1"] or a["y2"] < b["y1"] or b["y2"] < a["y1"]


def test_all_of_it_works_by_keyboard(visit):
    page = visit("trace", topic="450")
    page.keyboard.press("/")
    page.keyboard.type("398\n")
    tab_to(settled(page), ".relation[aria-pressed=false]")
    page.keyboard.press("Enter")
    assert "a regression from #415" in texts(page, ".sentence blockquote")[0]
    tab_to(page, ".step[href$='398']")
    page.keyboard.press("Enter")
    tab_to(settled(page), ".canvas")
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert "mill#418" in drawn(page)
    assert texts(page, "#announcer")[0].startswith("mill#415: Keep the last page")
    tab_to(page, ".inspector button[title='mill#418']")
    page.keyboard.press("Enter")
    tab_to(page, ".inspector .actions a")
    page.keyboard.press("Enter")
    assert texts(page, "h1")[0].startswith("Stop printing an empty ledger page")


def test_a_shared_link_gives_the_same_view(visit):
    page = visit("show", context={"permissions": ["clipboard-read", "clipboard-write"]}, key="398")
    click_graph(page, "$id('mill#415').renderedPosition()")
    settled(page).get_by_role("button", name="Copy link").click()
    other = visit(page.evaluate("navigator.clipboard.readText()"))
    assert drawn(other).keys() == drawn(page).keys() >= {"mill#418"}
    assert texts(other, ".inspector") == texts(page, ".inspector")

    page = visit("trace", topic="450")
    page.get_by_role("button", name="mill#450 supersedes mill#444").click()
    assert "It supersedes #444" in texts(visit(page.url), ".sentence")[0]


def test_back_returns_to_the_answer(visit):
    page = visit("ask", question="what replaced mill.soak?")
    verdict = texts(page, ".verdict")
    page.locator(".result .key").first.click()
    assert texts(page, ".verdict") == []
    page.go_back()
    assert texts(page, ".verdict") == verdict
    assert "mill.rinse" in verdict[0]


def test_a_chain_runs_along_time_and_marks_what_never_shipped(visit):
    page = visit("trace", topic="450")
    assert texts(page, ".moment p") == ["No date", "2026-05-11", "2026-05-13+2 days"]
    steps = [page.locator(f".step[href$='{number}']") for number in (444, 450, 452)]
    lefts = [step.bounding_box()["x"] for step in steps]
    assert lefts[0] < lefts[1] < lefts[2]
    assert "never merged" in steps[0].text_content()


def test_an_inferred_edge_looks_different(visit, odd_server):
    def look(topic):
        page = visit("trace", odd_server, topic=topic)
        dashes = page.locator(".wire .line").evaluate("line => getComputedStyle(line).strokeDasharray")
        style = page.evaluate(f"{CYTOSCAPE}.edges('.repair').style('line-style')")
        return dashes != "none", style, "inferred" in texts(page, ".sentence")[0]

    assert look("mill#12") == (True, "dashed", True)
    assert look("mill#2") == (False, "solid", False)


@pytest.mark.parametrize(
    ("key", "selector", "words"),
    [
        ("440", ".sample pre", "mill.rinse(grain)"),
        ("460", ".subject .unshipped", "still open"),
        ("mill.soak", ".section h2", "Replaced by"),
        ("H100", ".phrase", "requires sm80 or newer"),
        ("3.3.0", ".section h2", "Breaking changes"),
        ("project:mill", ".result", "3.1.0"),
        ("mill.soek", ".failure a", "api:mill:mill.soak"),
    ],
)
def test_each_type_of_node_has_its_page(visit, key, selector, words):
    assert any(words in text for text in texts(visit("show", key=key), selector))


def test_an_upgrade_shows_replacements_and_gaps(visit):
    page = visit("upgrade")
    for label, value in {"Project": "mill", "From": "3.0", "To": "3.3"}.items():
        page.get_by_label(label, exact=True).fill(value)
    page.keyboard.press("Enter")
    assert texts(page, ".section h2")[0] == "Breaking1"
    assert "mill.soak → mill.rinse" in texts(page, ".replacements li")
    assert "incomplete" in texts(page, ".verdict")[0]


def test_sparql_runs_examples_and_edits_and_reports_faults(visit):
    page = visit("sparql")
    page.get_by_role("link", name="fix-chains").click()
    assert {"mill#418", "mill#398"} <= set(texts(page, "td a.key"))
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as CSV").click()
    assert "mill#418,mill#398" in download.value.path().read_text()
    for query, selector, words in [
        ("ASK { ?s ?p ?o }", ".verdict", "Yes"),
        ("DROP ALL", ".failure", "pdate"),
    ]:
        page.get_by_label("Query").fill(query)
        page.keyboard.press("Control+Enter")
        assert words in texts(page, selector)[0]


@pytest.mark.parametrize(
    ("address", "params"),
    [
        ("ask", {"question": "mill#1"}),
        ("trace", {"topic": "mill#1", "at": "mill#2"}),
        ("show", {"key": "mill#2", "at": "mill#1"}),
        ("show", {"key": MARKUP}),
        ("sparql", {"query": f"SELECT * {{ VALUES ?v {{ <javascript:window.ran=1> '{MARKUP}' }} }}"}),
    ],
)
def test_markup_stays_text(visit, odd_server, address, params):
    page = visit(address, odd_server, **params)
    assert MARKUP in texts(page, ".body")[0]
    assert page.locator("main :is(img, script)").count() == 0
    schemes = page.locator("a[href]").evaluate_all("links => links.map(link => link.protocol)")
    assert set(schemes) <= {"http:", "https:"}
    assert page.evaluate("window.ran") is None


def test_the_theme_follows_the_system_until_it_is_switched(visit):
    def darkness(page):
        body = page.evaluate("getComputedStyle(document.body).backgroundColor")
        node = settled(page).evaluate(f"{CYTOSCAPE}.nodes().style('background-color')")
        return [int(colour.removeprefix("rgb(").split(",")[0]) < 128 for colour in (body, node)]

    page = visit("show", context={"color_scheme": "dark"}, key="398")
    assert darkness(page) == [True, True]
    page.get_by_role("button", name="Dark").click()
    assert darkness(page) == [False, False]
    page.reload()
    assert darkness(settled(page)) == [False, False]


def test_no_page_is_wider_than_a_phone(visit, mill_server):
    page = visit(context={"viewport": {"width": 360, "height": 700}})
    upgrade = "upgrade?project=mill&from=3.0&to=3.3"
    for address in (
        "ask?question=ledger",
        "trace?topic=398",
        "show?key=440",
        upgrade,
        "sparql?query=DESCRIBE hw:sm80",
    ):
        page.goto(f"{mill_server.url}#/{address}")
        assert texts(page, ".failure") == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360, address


def test_a_token_is_asked_for_and_stays_out_of_links(visit, serving, mill_folder):
    with serving(mill_folder / ".changegraph", env={"CHANGEGRAPH_TOKEN": TOKEN}) as server:
        page = visit("show", server, key="398")
        page.keyboard.type("not the tökén\n")
        assert texts(page, ".token .failure") == ["The server refused that token."]
        page.keyboard.type(f"{TOKEN}\n")
        assert "mill#415" in drawn(page)

        page = visit(f"{server.url}#token={TOKEN}", server)
        assert "What it knows" in texts(page, "h2")
        assert "flour" not in page.url
    page.get_by_role("link", name="Trace", exact=True).click()
    assert "does not answer" in texts(page, ".failure")[0]
