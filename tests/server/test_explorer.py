"""The explorer in a real browser. Every test also fails on a script error or a request to another origin."""

import itertools
import json
import os
import re
import shutil
import subprocess
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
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
LAPTOP, PHONE = {"viewport": {"width": 1366, "height": 657}}, {"viewport": {"width": 375, "height": 667}}

KILN_REVIEW = """\
# kiln review

The repository reviewed is example/kiln.

#20 fixes a regression from #3. #22 supersedes #21, which was closed without merging.

| PR | Merged | Summary |
|---|---|---|
| #20 | 2026-03-02 | fix: keep the door shut |
| #22 | 2026-03-02 | fix: latch the door |
| #23 | 2026-03-05 | fix: oil the latch |
| #24 | 2026-03-09 | fix: wipe the oil |
"""
KILN_NOTES = """\
# kiln changelog

## 8.1.0 - 2026-02-02

- Fix a hang of the fan on H100 (#16)
- Fix the fan's speed on NVIDIA GPUs (#17)
- Add a blower, which requires Hopper (#18)
- Heat evenly again, a regression from #10 (#19)

## 8.0.0 - 2026-01-20

### Breaking changes

- Remove `kiln.bake`

### ROCm

- Remove `kiln.warm` (#15)

## 7.1.0 - 2026-01-10

- Heat faster (#10)

## 7.0.0 - 2026-01-01

- Add a door (#9)
"""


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


@pytest.fixture(scope="module")
def kiln_server(serving, tmp_path_factory):
    """Two projects: undated and abandoned changes, manual edges, and a removal that only the code shows."""
    folder = tmp_path_factory.mktemp("kiln")
    (folder / "review.md").write_text(KILN_REVIEW)
    (folder / "CHANGELOG.md").write_text(KILN_NOTES)
    (listing := folder / "quern").mkdir()
    for version, code in (("1.0", "def turn(): ...\ndef crack(): ..."), ("2.0", "def turn(): ...")):
        with zipfile.ZipFile(listing / f"quern-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("quern/__init__.py", code)
            wheel.writestr(f"quern-{version}.dist-info/METADATA", f"Name: quern\nVersion: {version}\n")
    knowledge = KnowledgeBase(folder / ".changegraph")
    knowledge.ingest(
        folder / "review.md", folder / "CHANGELOG.md", project="kiln", embed=False, rules_only=True
    )
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as index, pytest.MonkeyPatch.context() as patch:
        threading.Thread(target=index.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.upper().startswith("PIP_")]:
            patch.delenv(name)
        patch.setenv("PIP_CONFIG_FILE", os.devnull)
        patch.setenv("PIP_INDEX_URL", f"http://127.0.0.1:{index.server_port}")
        knowledge.ingest("pypi:quern==1.0", "pypi:quern==2.0", embed=False, rules_only=True)
        index.shutdown()
    for later, earlier in ((22, 20), (23, 22), (24, 23)):
        knowledge.link(f"kiln#{later}", "follows-up", f"kiln#{earlier}", reason="One door")
    with serving(folder / ".changegraph") as running:
        yield running


def is_in_view(page, selector):
    """Whether all of it is on the screen, with nothing over it."""
    return page.locator(selector).first.evaluate("""async (element) => {
        await new Promise(requestAnimationFrame);
        const { left, right, top, bottom } = element.getBoundingClientRect();
        const corners = [[left + 4, top + 4], [right - 4, bottom - 4]];
        return corners.every((corner) => element.contains(document.elementFromPoint(...corner)));
    }""")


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
    assert texts(page, ".later .phrase")[0].startswith("its regression was fixed by mill#415")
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
        ("mill.soek", ".failure a", "mill.soak"),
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
        "project?name=mill",
        "backport?key=450",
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


@pytest.mark.parametrize("screen", [LAPTOP, PHONE])
def test_a_trace_has_each_date_once_and_the_first_in_view(visit, kiln_server, screen):
    page = visit("trace", kiln_server, screen, topic="kiln#20")
    steps = kiln_server.client.get("/api/trace", params={"topic": "kiln#20"}).json()["steps"]
    assert texts(page, ".step strong") == [step["keys"][0] for step in steps]
    assert texts(page, ".moment strong") == ["No date", "2026-03-02", "2026-03-05", "2026-03-09"]
    assert texts(page, ".step[href$='21'] em") == ["never merged", "no date"]
    assert is_in_view(page, ".step[href$='20']")
    page.get_by_role("button", name="kiln#24 follows up kiln#23 manual").click()
    assert is_in_view(page, ".sentence blockquote")
    assert "by hand" in texts(page, ".sentence")[0]


def test_a_release_is_traced_by_the_fixes_of_its_regressions(visit, kiln_server):
    page = visit("show", kiln_server, key="kiln@v7.1.0")
    page.get_by_role("link", name="Trace it").click()
    assert texts(page, ".step strong") == ["kiln#19"]


def test_the_editor_keeps_its_focus_caret_undo_and_draft(visit):
    page = visit("sparql")
    editor, query = page.get_by_label("Query"), "\nSELECT ?k { ?a cg:fixesRegresionOf [] ; cg:key ?k }"
    page.keyboard.insert_text(query)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("Control+Enter")
    assert "Did you mean cg:fixesRegressionOf?" in texts(page, ".notes")[0]
    page.keyboard.insert_text("?")
    page.keyboard.press("Control+Enter")
    assert texts(page, ".numbers .faulty") == ["2"]
    assert editor.input_value().endswith("?k ?}")
    page.keyboard.press("Control+z")
    assert editor.input_value() == query
    page.get_by_role("link", name="fix-chains").click()
    assert settled(page).get_by_label("Query").input_value() != query
    page.go_back()
    assert settled(page).get_by_label("Query").input_value() == query


def test_back_finds_a_long_list_as_it_was_left(visit, odd_server):
    page = visit("show", odd_server, key="mill@v1.0.0")
    page.get_by_role("button", name="Show more").click()
    page.locator(".result > .standing .key[title='mill#138']").click()
    settled(page).go_back()
    assert len(texts(page, ".result")) == 40
    assert is_in_view(page, ".result > .standing .key[title='mill#138']")


def test_an_expansion_can_be_undone(visit):
    page = visit("show", key="398")
    before = drawn(page).keys()
    click_graph(page, "$id('mill#415').renderedPosition()")
    assert drawn(page).keys() > before
    page.get_by_role("button", name="Undo").click()
    assert drawn(page).keys() == before
    assert "open=" not in page.url


def test_a_filter_that_hides_the_answer_says_so(visit):
    page = visit("ask", question="ledger pages", backend="rocm")
    assert re.match(r"The filter backend: rocm hides \d results", texts(page, ".verdict")[0])
    page.locator(".verdict a").click()
    assert texts(page, ".result")
    page = visit("ask", question="why does the xylophone hum at night?")
    assert texts(page, ".body")[0].count("The sources hold no answer") == 1


def test_a_card_is_tied_to_its_classes(visit, kiln_server):
    page = visit("show", kiln_server, LAPTOP, key="H100")
    assert texts(page, ".section:has(h2:text('Fixed or tuned')) .standing .key") == ["kiln#16"]
    assert page.evaluate(f"{CYTOSCAPE}.elements().components().length") == 1
    click_graph(page, "$id('kiln#18').connectedEdges()[0].renderedMidpoint()")
    assert is_in_view(page, ".inspector blockquote")
    page = visit("show", kiln_server, PHONE, key="H100")
    page.get_by_role("button", name="Go to the graph").click()
    assert is_in_view(page, ".canvas")


def test_an_upgrade_opens_what_it_left_out_and_suggests_its_own_versions(visit, kiln_server):
    page = visit("upgrade", kiln_server, project="kiln", backend="cuda", to="8.1", **{"from": "7.1"})
    page.get_by_text("that the filter left out").click()
    assert page.get_by_role("link", name="kiln#15", exact=True).is_visible()
    (card,) = texts(page, ".result:has-text('kiln.bake')")
    assert (card.count("Remove kiln.bake"), "entry:" in card) == (1, False)
    page.get_by_label("From").focus()
    page.wait_for_selector("#from-suggestions option", state="attached")
    offered = page.locator("#from-suggestions option").evaluate_all("all => all.map(one => one.value)")
    assert offered == ["8.1.0", "8.0.0", "7.1.0", "7.0.0"]


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("show?key=xylophone", "Nothing is known as 'xylophone'.Search for it in words"),
        ("show?key=mill.soek", "Nothing is known as 'mill.soek'. Did you mean:mill.soak"),
        ("backport?key=450&onto=old", "No clone of mill was ingested. The server's owner can mend this."),
        ("upgrade?project=mill&from=3.3&to=3.0", "3.3 is later than 3.0. Give the older first."),
    ],
)
def test_an_error_is_worded_for_the_web(visit, mill_server, address, message):
    assert texts(visit(f"{mill_server.url}#/{address}"), ".failure") == [message]


def test_a_repeated_failure_shows_once(visit):
    page = visit("sparql", query="SELECT * { ?s ?p ?o } LIMIT 1")
    page.context.set_offline(True)
    for form in ("CSV", "JSON"):
        with page.expect_event("requestfailed"):
            page.get_by_role("button", name=f"Save as {form}").click()
        page.wait_for_selector(".failure")
    assert len(texts(page, ".failure")) == 1


def test_a_backport_has_its_fixes_and_its_command(visit, serving, history):
    with serving(history) as server:
        page = visit("backport", server)
        page.get_by_role("link", name="mill#2").click()
        assert texts(page, ".section:has(h2:text('Do not take')) .result > .standing .key") == ["mill#3"]
        assert texts(page, ".command pre")[0].startswith("git cherry-pick")
        page.get_by_label("Onto").fill("stable")
        page.keyboard.press("Enter")
        assert "Already on stable1" in texts(page, ".section h2")
        page.get_by_label("Changes").fill("")
        page.keyboard.press("Enter")
        assert texts(page, ".verdict") == ["stable needs 1 change."]


def test_the_front_page_leads_to_the_releases_to_avoid(visit, kiln_server):
    page = visit("", kiln_server)
    page.locator(".starter").first.click()
    assert texts(page, ".stop.flawed strong") == ["7.1.0", "8.0.0"]
    assert texts(page, ".bar") == ["1 fixed in 8.1.0"]
    page.get_by_role("button", name="8.0.0").click()
    page.reload()
    assert texts(page, ".section h2") == [
        "Regressions that it has, listed by their fixes1",
        "Breaking changes1",
    ]
    assert texts(page, ".remark") == ["Since 7.1.0 · fixed in 8.1.0"]


def test_a_chosen_day_holds_from_page_to_page(visit):
    page = visit("ask", question="when was mill.soak removed?")
    assert "3.3.0" in texts(page, ".answer .verdict")[0]
    assert "mill#440" in texts(page, ".result:has(.answering)")[0]
    page.get_by_text("As of today").click()
    page.get_by_label("What was known on").fill("2026-04-01")
    page.get_by_role("button", name="Go to that day").click()
    assert "mill#440" not in texts(page, ".body")[0]
    page.get_by_role("link", name="Look up", exact=True).click()
    settled(page).keyboard.type("mill.soak\n")
    assert "mill#412" in drawn(page)
    assert "mill#440" not in drawn(page)


def test_an_observed_edge_is_marked(visit, kiln_server):
    page = visit("show", kiln_server, key="quern.crack")
    assert "observed" in texts(page, ".phrase .badge")
    assert "Observed in the code" in texts(page, ".graph .legend li")
