import pytest

from changegraph.graph import store
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Evidence, Node, Place
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import Basis, Kind, NodeType, Relation, Status


@pytest.fixture(scope="session")
def mill_graph():
    """(nodes, edges, taxonomy) of a small sound graph with every type of node."""

    def stated(subject, relation, target, bound=None):
        evidence = Evidence("CHANGELOG.md", 12, 13, f'{subject} "{relation}" \\ {target}', "a-rule")
        return Edge(subject, Relation(relation), target, bound=bound, evidence=(evidence,))

    edges = [
        stated("mill#415", "fixes-regression-of", "mill#398"),
        stated("mill#420", "fixes-regression-of", "mill#415"),
        stated("mill#415", "supersedes", "mill#410"),
        stated("mill#415", "closes", "mill#7"),
        stated("mill#415", "targets-backend", "backend:cuda"),
        stated("mill#415", "requires-hardware", "hw:sm80", ">="),
        stated("mill#398", "requires-hardware", "hw:hopper"),
        stated("mill#420", "requires-hardware", "hw:sm130", ">="),
        stated("mill#410", "requires-hardware", "hw:sm80"),
        stated("entry:mill:3fa9c1d2", "requires-hardware", "hw:a100", ">="),
        stated("mill#415", "requires-platform", "platform:cuda", ">=13.3"),
        stated("mill#398", "deprecates", "api:mill:Grid<T>::operator[]"),
        stated("api:mill:größe", "supersedes", "api:mill:Grid<T>::operator[]"),
        Edge("mill@1a2b3c4d5e6f", Relation.FIXES_REGRESSION_OF, "mill#398", Basis.INFERRED, 0.00004),
        Edge("mill#420", Relation.FOLLOWS_UP, "mill#398", Basis.MANUAL),
    ]
    described = [
        Node(
            "mill#415",
            NodeType.PULL_REQUEST,
            "mill",
            "Keep the last page",
            aliases=("mill@9e8d7c6b5a",),
            status=Status.MERGED,
            kinds=(Kind.FIX, Kind.BREAKING),
            date="2026-03-02",
            releases=("mill@v3.10.0",),
            passages=(Place("CHANGELOG.md", 12, 13),),
            components=("component:mill:paging",),
            files=("docs/über sicht.md",),
            url="https://example.org/mill/pull/415?a=[1] 5%#x#y",
        ),
        Node("mill#420", NodeType.PULL_REQUEST, "mill", "=1+1\n\x1b tab\t", status=Status.OPEN),
        Node("mill#7", NodeType.ISSUE, "mill", url="file:///home/zoe/mill"),
    ]
    named = {key for edge in edges for key in (edge.subject, edge.object)}
    named |= {"project:mill", "component:mill:paging", "source:CHANGELOG.md"}
    named |= {"mill@v3.10.0", "mill@v3.10.0rc1", "mill@v3.9.2", "mill@v3.10.1"}
    named -= {node.key for node in described}
    bare = [Node(key, keys.parts_of(key).type, keys.parts_of(key).project) for key in sorted(named)]
    return described + bare, edges, Taxonomy.load()


@pytest.fixture(scope="session")
def write_store():
    def write(folder, nodes, edges, taxonomy):
        store.write_store(folder, nodes, edges, taxonomy)
        return len(store.open_store(folder))

    return write


@pytest.fixture(scope="session")
def mill_store(tmp_path_factory, mill_graph, write_store):
    folder = tmp_path_factory.mktemp("Zoë") / "rdf"
    write_store(folder, *mill_graph)
    return folder
