"""Every export reads back in an independent reader with the same counts."""

import csv
import io

import networkx
import pytest
import rdflib
from rdflib.compare import isomorphic

from changegraph.errors import InputError

RDFLIB_NAMES = {"turtle": "turtle", "ntriples": "nt", "jsonld": "json-ld", "rdfxml": "xml"}
AWKWARD = (
    "# mill 1.0.0\n\n- Deprecate `Grid<T>::fill` and `Grid::operator[]` (#33)\n"
    '- =HYPERLINK("x") & `</node><script>alert(1)</script>` \x07 bell, broken since #33 (#34)\n'
)


def exported(knowledge, *keys, **options):
    output = io.BytesIO()
    knowledge.export(output, *keys, **options)
    return output.getvalue()


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode())))


@pytest.fixture
def awkward(graph_of):
    return graph_of({"a.md": AWKWARD})


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
@pytest.mark.parametrize("form", RDFLIB_NAMES)
def test_rdf_reads_back_with_every_triple(awkward, tmp_path, form):
    data = exported(awkward, format=form)
    graph = rdflib.Graph().parse(data=data, format=RDFLIB_NAMES[form])
    assert len(graph) == awkward.stats().triples
    assert (None, None, rdflib.Literal("api:mill:Grid<T>::fill")) in graph
    assert str(tmp_path).encode() not in data


@pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")
def test_a_neighbourhood_is_the_same_part_of_the_graph_in_every_format(mill):
    pieces = [
        rdflib.Graph().parse(data=exported(mill, "418", format=f, depth=1), format=n)
        for f, n in RDFLIB_NAMES.items()
    ]
    assert all(isomorphic(piece, pieces[0]) for piece in pieces)
    assert set(pieces[0]) < set(mill.to_rdflib())
    keys = pieces[0].objects(predicate=rdflib.URIRef("urn:changegraph:term:key"))
    assert set(map(str, keys)) == {"mill#415", "mill#418"}


def test_graphml_reads_back(awkward):
    graph = networkx.read_graphml(io.BytesIO(exported(awkward, format="graphml")), force_multigraph=True)
    assert (len(graph), graph.number_of_edges()) == (awkward.list().total, awkward.edges().total)
    (edge,) = graph["mill#34"]["mill#33"].values()
    assert (edge["relation"], edge["basis"], edge["line"]) == ("fixes-regression-of", "stated", 4)


def test_csv_reads_back_and_no_cell_is_a_formula(awkward):
    edges, nodes = rows(exported(awkward, format="csv")), rows(exported(awkward, format="nodes-csv"))
    assert (len(nodes), len(edges)) == (awkward.list().total, awkward.edges().total)
    cells = [cell for row in (*edges, *nodes) for cell in row.values()]
    assert any(cell.startswith("'=HYPERLINK") for cell in cells)
    assert not any(cell.startswith(("=", "+", "-", "@")) for cell in cells)


def test_the_ending_tells_the_format_and_a_failure_keeps_the_earlier_file(mill, tmp_path):
    mill.export(tmp_path / "graph.csv")
    before = (tmp_path / "graph.csv").read_bytes()
    assert before.startswith(b"subject,relation,object")
    for arguments, options in [
        (("graph.csv",), {"format": "pdf"}),
        (("graph.pdf",), {}),
        (("absent/graph.nt",), {}),
    ]:
        with pytest.raises(InputError):
            mill.export(tmp_path / arguments[0], **options)
    assert [(path.name, path.read_bytes()) for path in tmp_path.iterdir()] == [("graph.csv", before)]


def test_a_traced_page_stands_alone_and_keeps_markup_as_text(awkward, command, tmp_path):
    page = command("trace", "33", "--html", cwd=tmp_path).stdout
    assert "fixes a regression of mill#33" in page
    assert "&lt;script&gt;" in page
    assert not any(sign in page for sign in ("<script", "src=", "<link", "\x07"))
