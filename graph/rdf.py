"""Nodes and edges as RDF, in lines of N-Triples: text is far quicker to make than term objects.

The triples of a node or an edge depend on nothing but it and the taxonomy. Files and commit messages have no
node in the catalog, and are described once, however many nodes and edges point at them.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from urllib.parse import quote

from changegraph.ontology import keys, terms, versions
from changegraph.ontology.records import Edge, Evidence, Node
from changegraph.ontology.taxonomy import Concept, Taxonomy
from changegraph.ontology.terms import Class, Property
from changegraph.ontology.vocabulary import CHANGE_TYPES, Basis, NodeType, Relation

_ID_DIGITS = 16
_STRAY_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_PLAIN_ADDRESS = re.compile(r"[\w.:/-]+", re.ASCII)
_WEB_ADDRESS = re.compile(r"https?://[\w.-]+(?::\d+)?(?:[/?#]|\Z)")


def _name(prefixed: str) -> str:
    return f"<{terms.expand(prefixed)}>"


_A = _name("rdf:type")
_LABEL = _name("rdfs:label")
_BROADER = _name("skos:broader")
_SUBJECT, _PREDICATE, _OBJECT = _name("rdf:subject"), _name("rdf:predicate"), _name("rdf:object")
_STATEMENT, _ENTITY, _QUOTED_FROM = _name("rdf:Statement"), _name("prov:Entity"), _name("prov:wasQuotedFrom")
_INTEGER, _DECIMAL, _DATE = _name("xsd:integer"), _name("xsd:decimal"), _name("xsd:date")
_PAGE = _name("foaf:page")
_CG = {term: f"<{term}>" for term in Property}
_CLASSES = {node_type: f"<{terms.class_of(node_type)}>" for node_type in NodeType}
_CLAIM, _EVIDENCE = f"<{Class.CLAIM}>", f"<{Class.EVIDENCE}>"
_RELATIONS = {relation: f"<{terms.relation_iri(relation)}>" for relation in Relation}
_SCHEMES = {
    NodeType.HARDWARE: _name("cg:HardwareScheme"),
    NodeType.BACKEND: _name("cg:BackendScheme"),
    NodeType.PLATFORM: _name("cg:PlatformScheme"),
}
_SUPERCLASSES = {
    **dict.fromkeys(CHANGE_TYPES, f"<{Class.CHANGE}>"),
    **dict.fromkeys(_SCHEMES, _name("skos:Concept")),
    NodeType.PROJECT: _name("doap:Project"),
    NodeType.RELEASE: _name("doap:Version"),
    NodeType.SOURCE: _ENTITY,
}

# Every escape that JSON writes is also one of N-Triples.
_text = json.encoder.encode_basestring


def triples(nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy) -> Iterator[str]:
    """The whole graph, one line (with its line end) a triple. A line may come more than once.

    The taxonomy is there in full, so that a query can place a card that no source names.
    """
    concepts = chain.from_iterable(map(concept_triples, taxonomy.concepts()))
    return chain(concepts, record_triples(nodes, edges, taxonomy))


def record_triples(nodes: Iterable[Node], edges: Iterable[Edge], taxonomy: Taxonomy) -> Iterator[str]:
    """Those of these nodes and edges, and of the files and messages that they point at."""
    files: set[tuple[str, str]] = set()
    messages: set[str] = set()
    for node in nodes:
        yield from node_triples(node, taxonomy)
        files.update(files_of(node))
    for edge in edges:
        yield from edge_triples(edge)
        messages.update(messages_of(edge))
    for project, path in files:
        yield from file_triples(project, path)
    for commit in messages:
        yield from message_triples(commit)


def files_of(node: Node) -> list[tuple[str, str]]:
    """The project and path of each file that it touches."""
    return [(node.project, path) for path in node.files] if node.project else []


def messages_of(edge: Edge) -> list[str]:
    """The commits whose messages it quotes."""
    return [evidence.source for evidence in edge.evidence if keys.is_commit(evidence.source)]


def file_triples(project: str, path: str) -> list[str]:
    file = Node(keys.file(project, path), NodeType.FILE)
    home = _node(keys.project(project))
    return _about(_node(file.key), [*_description(file, path), (_CG[Property.PROJECT], home)])


def message_triples(commit: str) -> list[str]:
    message = Node(keys.source(commit), NodeType.SOURCE)
    return _about(_node(message.key), _description(message, commit))


def node_triples(node: Node, taxonomy: Taxonomy) -> list[str]:
    concept = taxonomy.concept(node.key) if node.type in _SCHEMES else None
    lines = _about(_node(node.key), _description(node, concept.label if concept else node.key))
    if concept:
        lines += concept_triples(concept)
    if node.project:
        lines += _project_triples(node, node.project)
    return lines


def concept_triples(concept: Concept) -> list[str]:
    facts = [
        (_A, _SUPERCLASSES[concept.type]),
        (_name("skos:prefLabel"), _text(concept.label)),
        (_name("skos:inScheme"), _SCHEMES[concept.type]),
        *((_BROADER, _node(key)) for key in concept.broader),
        *((_CG[Property.SUPPORTS], _node(key)) for key in concept.supports),
        *((_CG[Property.IMPLIES_BACKEND], _node(key)) for key in concept.backends),
    ]
    if concept.series and concept.rank is not None:
        facts += [(_CG[Property.SERIES], _text(concept.series)), (_CG[Property.RANK], _decimal(concept.rank))]
    return _about(_node(concept.key), facts)


def edge_triples(edge: Edge) -> list[str]:
    """A claim with its evidence; unless it is inferred, the plain triple too."""
    subject, relation, target = _node(edge.subject), _RELATIONS[edge.relation], _node(edge.object)
    identity = _digest(edge.subject, edge.relation, edge.object, edge.basis, edge.bound or "")
    facts = [
        (_A, _CLAIM),
        (_A, _STATEMENT),
        (_SUBJECT, subject),
        (_PREDICATE, relation),
        (_OBJECT, target),
        (_CG[Property.BASIS], f'"{edge.basis}"'),
    ]
    if edge.confidence is not None:
        facts.append((_CG[Property.CONFIDENCE], _decimal(edge.confidence)))
    if edge.bound:
        facts.append((_CG[Property.BOUND], _text(edge.bound)))
    facts += [(_CG[Property.STATED_IN], _node(release)) for release in edge.releases]
    if edge.date:
        facts.append((_CG[Property.STATED_ON], f"{_text(edge.date)}^^{_DATE}"))
    lines = []
    for evidence in edge.evidence:
        place = f"{evidence.source}:{evidence.line}-{evidence.end_line}"
        name = f"<{terms.EVIDENCE}{_digest(identity, place, evidence.rule, evidence.quote)}>"
        facts.append((_CG[Property.EVIDENCE], name))
        lines += _about(name, _quotation(evidence))
    if edge.basis is not Basis.INFERRED:
        lines.append(f"{subject} {relation} {target} .\n")
        if edge.relation is Relation.FIXES_REGRESSION_OF:
            lines.append(f"{subject} {_A} <{Class.FOLLOW_UP_FIX}> .\n")
    return _about(f"<{terms.CLAIM}{identity}>", facts) + lines


def _description(node: Node, fallback_label: str) -> list[tuple[str, str]]:
    facts = [(_A, _CLASSES[node.type])]
    if superclass := _SUPERCLASSES.get(node.type):
        facts.append((_A, superclass))
    facts += ((_CG[Property.KEY], _text(node.key)), (_LABEL, _text(node.title or fallback_label)))
    facts += _naming(node)
    if node.status:
        facts.append((_CG[Property.STATUS], f'"{node.status}"'))
    if node.date:
        facts.append((_CG[Property.DATE], f"{_text(node.date)}^^{_DATE}"))
    if node.url and _WEB_ADDRESS.match(node.url):
        facts.append((_PAGE, _web_address(node.url)))
    documents = {place.source: None for place in node.passages}
    for predicate, term_of, values in (
        (_CG[Property.ALIAS], _text, node.aliases),
        (_CG[Property.KIND], _text, node.kinds),
        (_CG[Property.HASH], _text, node.commits),
        (_CG[Property.RELEASED_IN], _node, node.releases),
        (_CG[Property.IN_COMPONENT], _node, node.components),
        (_CG[Property.DESCRIBED_IN], _node, [keys.source(d) for d in documents if not keys.is_commit(d)]),
        (_BROADER, _node, node.broader),
    ):
        if values:
            facts += [(predicate, term_of(value)) for value in values]
    return facts


def _naming(node: Node) -> Iterator[tuple[str, str]]:
    """The part of the key that people know the node by."""
    if node.type in (NodeType.COMMIT, NodeType.ENTRY) or not (parts := keys.parse(node.key)):
        return
    if node.type in (NodeType.PULL_REQUEST, NodeType.ISSUE):
        yield _CG[Property.NUMBER], f'"{parts.name}"^^{_INTEGER}'
        return
    yield _CG[Property.NAME], _text(parts.name)
    if node.type is NodeType.PROJECT:
        yield _name("doap:name"), _text(parts.name)
    elif node.type is NodeType.RELEASE:
        yield _name("doap:revision"), _text(parts.name)
        yield _CG[Property.VERSION_ORDER], _text(versions.order_text(parts.name))


def _project_triples(node: Node, project: str) -> list[str]:
    subject, home = _node(node.key), _node(keys.project(project))
    lines = [] if subject == home else [f"{subject} {_CG[Property.PROJECT]} {home} .\n"]
    if node.type is NodeType.RELEASE:
        lines.append(f"{home} {_name('doap:release')} {subject} .\n")
    touches = _CG[Property.TOUCHES]
    return lines + [f"{subject} {touches} {_node(keys.file(project, path))} .\n" for path in node.files]


def _quotation(evidence: Evidence) -> list[tuple[str, str]]:
    facts = [
        (_A, _EVIDENCE),
        (_A, _ENTITY),
        (_CG[Property.QUOTE], _text(evidence.quote)),
        (_CG[Property.LINE], f'"{evidence.line}"^^{_INTEGER}'),
        (_CG[Property.END_LINE], f'"{evidence.end_line}"^^{_INTEGER}'),
        (_CG[Property.RULE], _text(evidence.rule)),
    ]
    if evidence.source:  # a correction given as a command has none
        facts.append((_QUOTED_FROM, _node(keys.source(evidence.source))))
    return facts


def _about(subject: str, facts: Iterable[tuple[str, str]]) -> list[str]:
    return [f"{subject} {predicate} {value} .\n" for predicate, value in facts]


@lru_cache(maxsize=1 << 16)
def _node(key: str) -> str:
    return f"<{terms.node_iri(key)}>"


def _web_address(url: str) -> str:
    if _PLAIN_ADDRESS.fullmatch(url):
        return f"<{url}>"
    page, mark, fragment = url.partition("#")
    page, fragment = (
        _STRAY_PERCENT.sub("%25", quote(part, safe="%/:?@!$&'()*+,;=", errors="replace"))
        for part in (page, fragment)
    )
    return f"<{page}{mark}{fragment}>"


def _decimal(number: float) -> str:
    digits = f"{number:.6f}".rstrip("0").rstrip(".")
    return f'"{digits}"^^{_DECIMAL}'


def _digest(*fields: str) -> str:
    return hashlib.sha256("\0".join(fields).encode(errors="replace")).hexdigest()[:_ID_DIGITS]
