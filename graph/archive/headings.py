"""Where the sources head or tag a release. The archive has kept that since format 2."""

from changegraph.graph.archive import codec
from changegraph.graph.catalog import Catalog, release_order
from changegraph.ontology import keys
from changegraph.ontology.claims import Facts
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import NodeType


def dating(catalog: Catalog, release: Node) -> Facts | None:
    """What gave a release its date, or else only names it."""
    if not catalog.query("SELECT 1 FROM sqlite_master WHERE name = 'summaries'"):
        return None
    family = _repository(release.key)
    sql = "SELECT text FROM summaries JOIN families ON id = summary WHERE family = ? AND instr(text, ?)"
    sources = {each.source for each in catalog.coverage if release.key in each.releases}
    said = [
        facts
        for (text,) in catalog.query(sql, family, release.date or family)
        for facts in codec.decode(text).facts
        if facts.date == release.date and _is_of(facts, release)
    ]
    return min(said, key=lambda f: (-f.authority, f.source not in sources, f.source, f.line), default=None)


def _is_of(facts: Facts, release: Node) -> bool:
    """A source has its own spelling of the version and of the project."""
    return (
        keys.parts_of(facts.key).type is NodeType.RELEASE
        and _repository(facts.key) == _repository(release.key)
        and release_order(facts.key) == release_order(release.key)
    )


def _repository(key: str) -> str:
    return (keys.parts_of(key).project or "").rpartition("/")[2]
