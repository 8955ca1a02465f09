"""Notes may give one pull request several entries. Each deprecation among them is a matter of its own."""

from dataclasses import replace

from changegraph.answers.presentation import title_in
from changegraph.answers.upgrade import statements
from changegraph.answers.upgrade.sections import Account
from changegraph.ontology.records import Edge, Evidence, Excerpt, Place, starts_within
from changegraph.ontology.remarks import Sign
from changegraph.ontology.vocabulary import Kind, Relation, Role


def matters(account: Account) -> list[Account]:
    """The account itself; or what is left of it, and one for each entry that deprecates."""
    entries = _entries(account)
    if len({entry.text for entry in entries}) < 2:
        return [account]
    parts = (_of_entry(account, entry) for entry in entries)
    apart = [part for part in parts if _only_deprecates(part)]
    if not apart:
        return [account]
    taken = [part.excerpts[0] for part in apart]
    rest = tuple(excerpt for excerpt in account.excerpts if excerpt not in taken)
    edges = tuple(edge for edge in account.edges if not _is_only_in(edge, taken))
    kinds = tuple(kind for kind in account.node.kinds if kind is not Kind.DEPRECATION)
    if len(taken) == len(entries):
        # What other sources say of the change still has to go somewhere.
        first, *apart = apart
        return [
            narrowed(account, (*first.excerpts, *rest), (*first.edges, *edges), account.node.kinds),
            *apart,
        ]
    return [narrowed(account, rest, edges, kinds), *apart]


def _entries(account: Account) -> list[Excerpt]:
    """Those of one release's notes. Elsewhere another entry tells the same thing again."""
    entries = [excerpt for excerpt in account.excerpts if excerpt.role is Role.ENTRY]
    noted = next((entry for entry in entries if entry.headings or entry.release), None)
    place = noted and (noted.evidence.source, noted.release)
    return [entry for entry in entries if (entry.evidence.source, entry.release) == place]


def _of_entry(account: Account, entry: Excerpt) -> Account:
    edges = tuple(edge for edge in account.edges if any(_holds(entry, e) for e in edge.evidence))
    return narrowed(account, (entry,), edges, (Kind.DEPRECATION,))


def _only_deprecates(part: Account) -> bool:
    if part.stated.having(Relation.REMOVES) or any(
        sentence.says(Sign.BREAKING) for sentence in part.sentences
    ):
        return False
    return bool(part.stated.having(Relation.DEPRECATES) or statements.deadline(part.sentences))


def narrowed(
    account: Account, excerpts: tuple[Excerpt, ...], edges: tuple[Edge, ...], kinds: tuple[Kind, ...]
) -> Account:
    said = tuple(statements.on_change(excerpts, account.node.key))
    title = title_in(excerpts, account.node.title)
    passages = tuple(place for place in account.node.passages if any(_holds(e, place) for e in excerpts))
    node = replace(account.node, title=title, kinds=kinds, passages=passages)
    return Account(node, excerpts, said, edges, is_part=True)


def _is_only_in(edge: Edge, entries: list[Excerpt]) -> bool:
    return all(any(_holds(entry, evidence) for entry in entries) for evidence in edge.evidence)


def _holds(excerpt: Excerpt, place: Evidence | Place) -> bool:
    return starts_within(place, excerpt.evidence)
