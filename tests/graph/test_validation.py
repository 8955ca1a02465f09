from dataclasses import replace

from changegraph.graph.validation import violations
from changegraph.ontology.records import Edge, Evidence, Node
from changegraph.ontology.vocabulary import Basis, NodeType, Relation, can_relate


def test_a_sound_graph_has_none(mill_store):
    assert violations(mill_store) == []


def test_each_fault_is_named(tmp_path, mill_graph, write_store):
    nodes, edges, taxonomy = mill_graph
    sound = edges[0]
    faults = {
        "mill#900: it is blamed for a regression": replace(sound, object="mill#900"),
        "backend:cuda: it is used as an API": replace(
            sound, relation=Relation.REMOVES, object="backend:cuda"
        ),
        "a stated or observed claim has evidence": Edge("mill#415", Relation.REVERTS, "mill#410"),
        "a confidence is one number from 0 to 1 (found 1.5)": replace(
            sound, basis=Basis.INFERRED, confidence=1.5
        ),
        "which is not its object": replace(sound, object=sound.subject),
        "source:absent.md: it is used as a source": replace(
            sound, evidence=(Evidence("absent.md", 1, 1, "q", "r"),)
        ),
        "no later than it ends": replace(sound, evidence=(Evidence("CHANGELOG.md", 5, 4, "q", "r"),)),
        "mill#901 cg:date": Node("mill#901", NodeType.PULL_REQUEST, date="2026-02-31"),
        "mill#902 cg:status": Node("mill#902", NodeType.PULL_REQUEST, status="lost"),
        "mill#7: a number is a pull request or an issue": Node("mill#7", NodeType.PULL_REQUEST),
    }
    nodes = nodes + [fault for fault in faults.values() if isinstance(fault, Node)]
    edges = edges + [fault for fault in faults.values() if isinstance(fault, Edge)]
    write_store(tmp_path, nodes, edges, taxonomy)
    report = "\n".join(violations(tmp_path))
    assert [complaint for complaint in faults if complaint not in report] == []


def test_the_shapes_agree_with_can_relate(tmp_path, mill_graph, write_store):
    types = [
        NodeType.COMMIT,
        NodeType.RELEASE,
        NodeType.API,
        NodeType.HARDWARE,
        NodeType.BACKEND,
        NodeType.PLATFORM,
    ]
    cases = [(NodeType.ENTRY, relation, target) for relation in Relation for target in types]
    cases += [(NodeType.API, relation, NodeType.API) for relation in Relation]
    nodes, edges = [], []
    for number, (subject, relation, target) in enumerate(cases):
        nodes += [Node(f"case{number}/a", subject), Node(f"case{number}/b", target)]
        edges.append(Edge(f"case{number}/a", relation, f"case{number}/b", Basis.MANUAL))
    write_store(tmp_path, nodes, edges, mill_graph[2])
    refused = {cases[int(line.removeprefix("case").partition("/")[0])] for line in violations(tmp_path)}
    assert refused == {case for case in cases if not can_relate(*case)}
