"""How many triples the RDF store has, or will have once it is built. Kept equal to `rdf` by a test."""

from pyoxigraph import RdfFormat, parse

from changegraph.graph import rdf
from changegraph.graph.catalog import AMONG, Catalog, listed
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.terms import VOCABULARY_FILE
from changegraph.ontology.vocabulary import NodeType

_TAXONOMIC = (NodeType.HARDWARE, NodeType.BACKEND, NodeType.PLATFORM)
_IS_COMMIT = "source GLOB '*@[0-9a-fD]*' AND is_commit(source)"
_ONE_EACH = (
    "SELECT count(status) + count(date) + total(url GLOB 'http*://[0-9A-Za-z_.-]*') FROM nodes",
    "SELECT count(*) FROM facets WHERE facet IN ('alias', 'hash', 'kind', 'release', 'component', 'file')",
    f"""SELECT count(*) FROM (SELECT DISTINCT key, source FROM descriptions JOIN excerpts ON id = excerpt
        WHERE NOT ({_IS_COMMIT}))""",
    """SELECT 6 * count(*) + count(confidence) + count(bound) + count(date) + total(basis != 'inferred')
        + total(json_array_length(releases)) FROM edges""",
    """SELECT count(DISTINCT subject) FROM edges
        WHERE relation = 'fixes-regression-of' AND basis != 'inferred'""",
    "SELECT 7 * count(*) + total(source != '') FROM evidence",
)
_FILES = """SELECT count(*) FROM (
    SELECT DISTINCT project, value FROM facets JOIN nodes USING (key) WHERE facet = 'file')"""
_MESSAGES = f"SELECT count(DISTINCT source) FROM evidence WHERE {_IS_COMMIT}"
_BY_TYPE = f"SELECT type, count(*), min(key) FROM nodes WHERE NOT type {AMONG} GROUP BY type"


def count_triples(catalog: Catalog, taxonomy: Taxonomy) -> int:
    """Counted from the catalog's rows, which is far quicker than making the triples."""
    catalog.define("is_commit", keys.is_commit)
    concepts = catalog.nodes(key for each in _TAXONOMIC for key in catalog.keys_of_type(each)).values()
    bare = [Node(node.key, node.type, broader=node.broader) for node in concepts]
    count = len(set(rdf.triples(bare, (), taxonomy)))
    count += len(set(parse(path=VOCABULARY_FILE, format=RdfFormat.TURTLE)))
    for node_type, nodes, key in catalog.query(_BY_TYPE, listed(_TAXONOMIC)):
        count += nodes * len(
            rdf.node_triples(Node(key, NodeType(node_type), keys.parts_of(key).project), taxonomy)
        )
    count += catalog.query(_FILES)[0][0] * len(rdf.file_triples("project", "path"))
    count += catalog.query(_MESSAGES)[0][0] * len(rdf.message_triples("project@0000000"))
    return int(count + sum(catalog.query(sql)[0][0] for sql in _ONE_EACH))
