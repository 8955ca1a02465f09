"""What can be known of the explorer without a browser."""

import re
from pathlib import Path

import pytest

from changegraph.answers.records.upgrades import Impact
from changegraph.errors import ChangegraphError
from changegraph.ontology.vocabulary import Kind, Status
from changegraph.server import explorer

FOLDER = Path(explorer.__file__).parent
SCRIPTS = sorted(FOLDER.rglob("*.js"))


def test_no_script_can_turn_text_into_markup_or_code():
    sinks = re.compile(
        r"innerHTML|outerHTML|insertAdjacentHTML|document\.write|DOMParser|\beval\(|Function\("
    )
    assert SCRIPTS
    assert [script.name for script in SCRIPTS if sinks.search(script.read_text(encoding="utf-8"))] == []


def test_every_file_that_the_page_names_is_served(mill_server):
    waiting, served = [mill_server.client.base_url], set()
    for url in waiting:
        reply = mill_server.client.get(url)
        assert reply.status_code == 200, url
        served.add(url.path.rpartition("/")[2])
        if url.path != "/explorer/cytoscape.js":
            named = re.findall(r'(?:src=|href=|from |import\()"([^"#]+)"', reply.text)
            waiting += {url.join(name) for name in named} - set(waiting)
            assert {other.netloc for other in waiting} == {url.netloc}
    assert served >= {"cytoscape.js", *(file.name for file in (*SCRIPTS, *FOLDER.rglob("*.css")))}


@pytest.mark.parametrize(("page", "terms"), [("ask", Kind), ("ask", Status), ("upgrade", Impact)])
def test_the_pages_know_every_term(page, terms):
    words = re.findall(r"[\w-]+", (FOLDER / f"scripts/pages/{page}.js").read_text(encoding="utf-8"))
    assert set(terms) - set(words) == set()


def test_a_missing_graph_library_names_its_package(monkeypatch):
    monkeypatch.setattr(explorer, "find_spec", lambda name: None)
    with pytest.raises(ChangegraphError, match="pip install ipycytoscape"):
        explorer.library_file()
