"""Turns what the Turtle says of a concept into its record and its spellings."""

import re

from changegraph.ontology import keys
from changegraph.ontology.taxonomy_concepts import Certainty, Concept, Spelling, fold
from changegraph.ontology.taxonomy_forms import read_key
from changegraph.ontology.taxonomy_scanner import is_certain
from changegraph.ontology.taxonomy_turtle import ALTERNATIVE, BROADER, HIDDEN, PREFERRED, Description
from changegraph.ontology.terms import Property

# Names such as "L4" and "A10" are also cache levels, variables and table cells.
_SHORT_MODEL = re.compile(r"[A-Za-z](?P<digits>\d{1,2})")


def build(key: str, description: Description) -> tuple[Concept, list[Spelling]]:
    """A name of a known form fills in what the Turtle leaves out. `backends` are only its own as yet."""
    node_type, _, name = keys.parts_of(key)
    form = read_key(key)
    known = form if form and form.key == key else Concept(key, node_type, name.upper().replace("-", " "))
    label = description.last(PREFERRED) or known.label
    spellings = _spellings(key, label, description)
    prefix = key.removesuffix(name)
    aliases = {prefix + "-".join(spelling.text.lower().split()) for spelling in spellings}
    rank = description.last(Property.RANK)
    concept = Concept(
        key,
        node_type,
        label,
        aliases=tuple(sorted(aliases.union(known.aliases) - {key})),
        broader=tuple(description.all(BROADER)) or known.broader,
        backends=tuple(description.all(Property.IMPLIES_BACKEND)),
        ambiguous=not is_certain(label, (one for one in spellings if fold(one.text) == fold(label))),
        series=description.last(Property.SERIES) or known.series,
        rank=float(rank) if rank else known.rank,
        supports=tuple(description.all(Property.SUPPORTS)),
    )
    return concept, spellings


def _spellings(key: str, label: str, description: Description) -> list[Spelling]:
    plain = dict.fromkeys([label, *description.all(PREFERRED, ALTERNATIVE, HIDDEN)])
    return [
        *(Spelling(text, key, _certainty(text)) for text in plain),
        *(Spelling(text, key, Certainty.AS_CASED) for text in description.all(Property.CASED_LABEL)),
        *(Spelling(text, key, Certainty.NEVER) for text in description.all(Property.AMBIGUOUS_LABEL)),
    ]


def _certainty(text: str) -> Certainty:
    if short := _SHORT_MODEL.fullmatch(text):
        return Certainty.NEVER if len(short["digits"]) == 1 else Certainty.AS_CASED
    return Certainty.ALWAYS
