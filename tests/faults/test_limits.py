"""Each limit refuses, and no input within them takes more than linear time.

Nothing here asserts on time: at these sizes, quadratic work would never finish.
"""

import os
import sys

import pytest

from changegraph import Filters
from changegraph.answers.ask import LONGEST_QUESTION
from changegraph.errors import InputError, UnknownKeyError
from changegraph.graph.sparql.guard import LONGEST_QUERY
from changegraph.ingest.files import from_bytes
from changegraph.ingest.pipeline import extract_source
from changegraph.ingest.readers.limits import MAX_BYTES, MAX_LINE
from changegraph.ontology.taxonomy import Taxonomy

FRAMES = {
    "a.md": "# mill 1.0\n\n- Fix A{}! (#7)\n",
    "a.rst": "mill 1.0\n========\n\n- Fix A{}! (#7)\n",
    "a.txt": "mill 1.0\n\n- Fix A{}! (#7)\n",
    "a.html": "<html><h1>mill 1.0</h1><ul><li>Fix A{}! (#7)</li></ul>",
}
RUNS = [" ", "a0a", "_", "/", "1.", "a::"]


def test_a_huge_file_is_refused_unread(graph_of, tmp_path):
    knowledge = graph_of({"a.md": "# mill 1.0\n\n- Oil the door (#7)\n"})
    os.truncate(tmp_path / "a.md", 100 * MAX_BYTES)
    with pytest.raises(InputError, match="larger than 50 MB"):
        knowledge.ingest(tmp_path / "a.md")


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/zero")
@pytest.mark.parametrize("arguments", [["ingest", "/dev/zero"], ["ask", "--batch", "/dev/zero"]])
def test_an_endless_stream_is_refused(command, own_mill, arguments):
    done = command(*arguments, cwd=own_mill)
    assert (done.returncode, "larger than 50 MB" in done.stderr) == (2, True)


def test_long_questions_and_queries_are_refused(mill):
    for action in (mill.ask, mill.trace, mill.sparql):
        with pytest.raises(InputError, match="000 characters"):
            action("a" * (LONGEST_QUERY + 1))
    with pytest.raises(UnknownKeyError):
        mill.show("a" * 10_000_000)


@pytest.mark.parametrize(
    "nested",
    ["{" * 5000 + "}" * 5000, "{FILTER" + "(" * 5000 + "1" + ")" * 5000 + "}"],
    ids=["groups", "brackets"],
)
def test_a_deeply_nested_query_is_refused(mill, nested):
    with pytest.raises(InputError):
        mill.sparql(f"ASK {nested}")


@pytest.mark.parametrize("name", FRAMES)
def test_the_longest_line_is_read_whatever_it_repeats(name):
    taxonomy = Taxonomy.load()
    for run in RUNS[:3]:
        text = FRAMES[name].format(run * ((MAX_LINE - 100) // len(run)))
        assert extract_source(from_bytes(name, text.encode()), taxonomy, None).excerpts, run


@pytest.mark.parametrize("run", [*RUNS, "a", "`", '"', "not "])
def test_the_longest_question_is_answered_whatever_it_repeats(mill, run):
    question = "why " + run * ((LONGEST_QUESTION - 5) // len(run)) + "?"
    assert mill.ask(question).question.startswith("why")


def test_a_number_of_any_length_is_no_crash(mill, graph_of):
    digits = "1" * 5000
    assert mill.list(filters=Filters(releases=(digits,))).total == 0
    entry = f"- Fix gfx{digits}, sm{digits} and RTX {digits}, broken since #{digits} in v{digits}.0"
    knowledge = graph_of({"a.md": f"# mill 1.0\n\n{entry} (#7)\n\n## {digits}.0\n\n- Oil the door (#8)\n"})
    assert knowledge.show("7").node.key == "mill#7"
    knowledge.link("7", "follows-up", "8", reason="by hand")
    with pytest.raises(InputError, match="Nothing is known"):
        knowledge.link(f"mill#{digits}", "follows-up", "8", reason="by hand")
