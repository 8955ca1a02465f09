"""Notes may explain a numbered entry in a bullet of its own. The two are one change."""

from changegraph.answers.upgrade.sections import Account
from changegraph.ontology.vocabulary import API_RELATIONS, NodeType

_FEWEST_SHARED_NAMES = 2  # one is no sign: neighbouring entries often change one function


def explains(sequel: Account, numbered: Account) -> bool:
    """Whether the entry below has no number, and names every API that the one above does."""
    if sequel.node.type is not NodeType.ENTRY or numbered.node.type is NodeType.ENTRY:
        return False
    named, renamed = ({edge.object for edge in each.having(*API_RELATIONS)} for each in (numbered, sequel))
    return len(named) >= _FEWEST_SHARED_NAMES and named <= renamed
