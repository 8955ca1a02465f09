"""The changes of a span that someone who upgrades should know of, each entry once."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from enum import Enum, auto
from typing import Any

from changegraph.answers.presentation import result_for
from changegraph.answers.records.results import Result
from changegraph.answers.records.upgrades import Impact, Replacement, UpgradeChange
from changegraph.answers.upgrade import statements
from changegraph.answers.upgrade.entries import matters
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.replacements import removed_in, replacements
from changegraph.answers.upgrade.sections import Account, Verdict, classify, says_regression
from changegraph.answers.upgrade.sequels import explains
from changegraph.answers.upgrade.span import Span, firm
from changegraph.answers.upgrade.stages import stages
from changegraph.answers.upgrade.targets import is_conclusive, targets
from changegraph.answers.upgrade.uses.records import Target, name_of
from changegraph.graph.chains import chronology
from changegraph.ontology import keys
from changegraph.ontology.records import Edge, Evidence, Excerpt
from changegraph.ontology.vocabulary import Basis, Kind, Relation, Role

_SHORTEST_TELLING_TITLE = 30


class Need(Enum):
    """What a change that is otherwise left out needs, to be listed."""

    FAULT = auto()  # an earlier deprecation: a use that the code shows to be broken
    CALL = auto()  # an ordinary change: a use of the function that it changes


_CALLED = "names a function that your code calls"
_EARLIER = "deprecated before the range"
_NEEDS = {_CALLED: Need.CALL, _EARLIER: Need.FAULT}


@dataclass(frozen=True, slots=True)
class Finding:
    change: UpgradeChange
    account: Account
    targets: tuple[Target, ...]
    needs: Need | None = None
    is_removed_by_name: bool = False  # a later entry removes what it deprecates


def findings(span: Span, history: History, packages: frozenset[str], *, for_code: bool) -> list[Finding]:
    """By section, then oldest first. Some of them have a `Need`."""
    verdicts = [*_verdicts(span, history, for_code=for_code), *_earlier_deprecations(span, history)]
    verdicts.sort(key=lambda pair: (list(Impact).index(pair[1].section), chronology(pair[0].node)))
    waiting = {(account.node.key, verdict.section, _part(account)) for account, verdict in verdicts}
    found = []
    for account, verdict in verdicts:
        part = _part(account)
        if (account.node.key, verdict.section, part) not in waiting:
            continue
        result = result_for(span.catalog, account.node.key, excerpt=part)
        # Each pull request of its entry waits either whole, or as the part that this entry is.
        members = {
            (key, verdict.section, matter): key
            for key in result.keys
            for matter in (None, *account.excerpts[:1])
            if (key, verdict.section, matter) in waiting
        }
        waiting -= members.keys()
        result = replace(result, keys=tuple(dict.fromkeys(members.values())))
        if part:
            node = account.node
            result = replace(result, title=node.title, releases=node.releases, date=node.date)
        found.append(_finding(span, history, account, verdict, result, packages))
    return _with_sequels(_joined(found))


def _part(account: Account) -> Excerpt | None:
    return account.excerpts[0] if account.is_part else None


def _joined(found: list[Finding]) -> list[Finding]:
    """A changelog's entry often repeats the subject of a commit that it does not cite."""
    distinct: dict[object, Finding] = {}
    for finding in found:
        change = finding.change
        own = (change.keys, change.section, change.title)
        is_telling = len(change.title) >= _SHORTEST_TELLING_TITLE
        identity = (change.section, change.releases[:1], change.title.lower()) if is_telling else own
        if first := distinct.get(identity):
            both = replace(first.change, keys=(*first.change.keys, *change.keys))
            if finding.targets == first.targets and finding.change.via == first.change.via:
                distinct[identity] = replace(first, change=both)
                continue
            identity = own
        distinct[identity] = finding
    return list(distinct.values())


def _with_sequels(found: list[Finding]) -> list[Finding]:
    """A bullet that only explains the one above it adds its words and names to that one."""
    by_end = {
        (place.source, place.end_line, each.change.section, each.needs): index
        for index, each in enumerate(found)
        for place in each.account.node.passages
    }
    kept = dict(enumerate(found))
    for index, sequel in enumerate(found):
        for place in sequel.account.node.passages[:1]:
            above = by_end.get((place.source, place.line - 1, sequel.change.section, sequel.needs))
            if above is not None and explains(sequel.account, found[above].account):
                kept[above] = _merged(kept[above], kept.pop(index))
    return list(kept.values())


def _merged(first: Finding, sequel: Finding) -> Finding:
    listed = ("keys", "evidence", "via", "replacements", "apis", "code")
    both: dict[str, Any] = {
        name: tuple(dict.fromkeys((*getattr(first.change, name), *getattr(sequel.change, name))))
        for name in listed
    }
    return replace(
        first,
        change=replace(first.change, **both, deadline=first.change.deadline or sequel.change.deadline),
        account=replace(first.account, edges=(*first.account.edges, *sequel.account.edges)),
        targets=(*first.targets, *(target for target in sequel.targets if target not in first.targets)),
    )


def _account(span: Span, key: str) -> Account:
    excerpts = tuple(span.catalog.describing(key, with_remarks=True))
    edges = tuple(span.catalog.edges_from([key]))
    return Account(span.changes[key], excerpts, tuple(statements.on_change(excerpts, key)), edges)


def _verdicts(span: Span, history: History, *, for_code: bool) -> Iterator[tuple[Account, Verdict]]:
    open_regressions = history.open_regressions()
    for fix, causes in open_regressions.items():
        guesses = () if firm(causes) else tuple(causes)
        yield _account(span, fix), Verdict(Impact.OPEN_REGRESSION, via=tuple(causes), guesses=guesses)
    for key in (*span.members, *span.revisited):
        if history.in_effect(key) and key not in open_regressions:
            accounts = stages(span, _account(span, key))
            if len(accounts) > 1:
                accounts = [stage for stage in accounts if span.contains_stage(stage.node)]
            elif key not in span.members:
                continue
            if not (history.restores(key) or history.reverts(key)):
                accounts = [matter for stage in accounts for matter in matters(stage)]
            for account in accounts:
                if judged := _judge(span, history, account):
                    yield judged
                elif for_code and _may_matter_to_callers(account, history):
                    yield account, Verdict(Impact.BEHAVIOUR, _CALLED)


def _may_matter_to_callers(account: Account, history: History) -> bool:
    key, kinds = account.node.key, set(account.node.kinds)
    is_internal = kinds in ({Kind.DOCS}, {Kind.MAINTENANCE}) or account.is_backstage
    named = account.having(Relation.MODIFIES, *([] if Kind.FEATURE in kinds else [Relation.MENTIONS]))
    return bool(named) and not (is_internal or history.reverts(key) or history.restores(key))


def _earlier_deprecations(span: Span, history: History) -> Iterator[tuple[Account, Verdict]]:
    """Those that the old version had already."""
    edges = firm(span.catalog.edges_from(span.changes, [Relation.DEPRECATES]))
    for key in dict.fromkeys(edge.subject for edge in edges):
        if key not in span.members and key not in span.revisited and history.was_in_effect(key):
            for account in matters(_account(span, key)):
                if (
                    account.excerpts
                    and (verdict := classify(account))
                    and verdict.section is Impact.DEPRECATED
                ):
                    yield account, replace(verdict, why=_EARLIER)


def _judge(span: Span, history: History, account: Account) -> tuple[Account, Verdict] | None:
    key = account.node.key
    repairs = tuple(account.having(Relation.FIXES_REGRESSION_OF))
    is_internal = set(account.node.kinds) in ({Kind.DOCS}, {Kind.MAINTENANCE})
    if restored := history.restores(key):
        original = restored[0].object
        if history.was_in_effect(original):
            return None
        earlier = _account(span, original) if original in span.changes else None
        if earlier and (verdict := classify(earlier)):
            # The first landing tells what changed; within the span it is reported itself.
            told = replace(earlier, node=replace(account.node, title=earlier.node.title))
            return None if original in span.members else (told, verdict)
    elif history.reverts(key):
        # Its words are those of what it undoes, so they say nothing of the revert.
        if (undone := tuple(history.takes_away(key))) and not is_internal:
            if repairs:
                return account, Verdict(Impact.FIXED_REGRESSION, via=(*undone, *repairs))
            return account, Verdict(Impact.BEHAVIOUR, "undoes an earlier change", via=undone)
        return None
    verdict = classify(account)
    if verdict:
        return account, replace(verdict, via=(*verdict.via, *repairs))
    if (repairs or says_regression(account)) and not is_internal:
        guesses = () if firm(repairs) or says_regression(account) else repairs
        return account, Verdict(Impact.FIXED_REGRESSION, via=repairs, guesses=guesses)
    return None


def _finding(
    span: Span, history: History, account: Account, verdict: Verdict, result: Result, packages: frozenset[str]
) -> Finding:
    instead = replacements(span, history, account)
    removal = removed_in(span, history, account.stated)
    deadline, stating = _deadline(removal, account)
    wanted = (
        () if verdict.section is Impact.REQUIREMENT else tuple(_targets(account, verdict, instead, packages))
    )
    change = UpgradeChange(
        **{field.name: getattr(result, field.name) for field in fields(Result)},
        section=verdict.section,
        replacements=instead,
        apis=tuple(map(str, wanted)),
        code=tuple(dict.fromkeys(sample for excerpt in account.excerpts for sample in excerpt.code)),
        deadline=deadline,
        checkable=any(is_conclusive(target, packages) for target in wanted),
    )
    evidence = list(result.evidence)
    # A table's row says little; the fullest paragraph on the change alone says what it means.
    prose = [e.evidence for e in account.excerpts if e.role is Role.PROSE and len(e.keys) == 1]
    fullest = sorted(prose, key=lambda paragraph: len(paragraph.quote))[-1:]
    for more in (*(verdict.evidence or fullest), *stating):
        if not any(more.quote == known.quote for known in evidence):
            evidence.append(more)
    # A change listed for a stable branch too goes by its release within the span.
    releases = sorted(result.releases, key=lambda release: not span.contains(release))
    why = (verdict.why,) if verdict.why else ()
    change = replace(change, evidence=tuple(evidence), via=verdict.via, why=why, releases=tuple(releases))
    if verdict.guesses:
        change = replace(
            change, basis=Basis.INFERRED, confidence=max(e.confidence or 0 for e in verdict.guesses)
        )
    return Finding(change, account, wanted, _NEEDS.get(verdict.why), bool(removal))


def _targets(
    account: Account, verdict: Verdict, instead: tuple[Replacement, ...], packages: frozenset[str]
) -> Iterator[Target]:
    """What only an inferred edge names is looked for too, but never for certain."""
    stated = account.stated
    steps = [step for step in instead if step.basis is not Basis.INFERRED]
    sure = [] if verdict.guesses else targets(stated, steps, packages)
    removed = {name_of(keys.parts_of(edge.object).name)[-1] for edge in stated.having(Relation.REMOVES)}
    for target in sure:
        is_named = (
            target.keyword in removed if target.keyword else target.is_retired and target.name[-1] in removed
        )
        is_removed = (
            is_named
            and verdict.section is Impact.BREAKING
            and not (target.is_default or target.is_positional)
        )
        yield replace(target, is_removed=is_removed)
    if stated.edges != account.edges or len(steps) < len(instead):
        known = set(map(str, sure))
        doubtful = (target for target in targets(account, instead, packages) if str(target) not in known)
        yield from (replace(target, is_sure=False, is_inferred=True) for target in doubtful)
    if verdict.section is not Impact.DEPRECATED and not any(target.is_default for target in sure):
        # A function that it changes in some way, beside those that it is chiefly about.
        covered = {part for target in sure for part in (*target.name, target.keyword)}
        changed = (name_of(keys.parts_of(edge.object).name) for edge in stated.having(Relation.MODIFIES))
        yield from (
            Target(name, is_sure=False) for name in changed if name[-1] not in covered and name[0] in packages
        )


def _deadline(removal: tuple[str, Edge] | None, account: Account) -> tuple[str | None, tuple[Evidence, ...]]:
    if removal:
        version, edge = removal
        return f"{version}, which removed {keys.parts_of(edge.object).name}", edge.evidence[:1]
    if announced := statements.deadline(account.sentences):
        return announced[0], (replace(announced[1].evidence, rule="deadline"),)
    return None, ()
