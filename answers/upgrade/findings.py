"""The changes of a span that someone who upgrades should know of, each entry once."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace

from changegraph.answers.presentation import result_for
from changegraph.answers.records.results import Result
from changegraph.answers.records.upgrades import Impact, UpgradeChange
from changegraph.answers.upgrade import statements
from changegraph.answers.upgrade.entries import matters
from changegraph.answers.upgrade.history import History
from changegraph.answers.upgrade.replacements import removed_in, replacements
from changegraph.answers.upgrade.sections import Account, Verdict, classify, says_regression
from changegraph.answers.upgrade.span import Span
from changegraph.answers.upgrade.stages import stages
from changegraph.answers.upgrade.targets import is_conclusive, targets
from changegraph.answers.upgrade.uses.records import Target
from changegraph.graph.chains import chronology
from changegraph.ontology import keys
from changegraph.ontology.records import Evidence, Excerpt
from changegraph.ontology.vocabulary import Kind, Relation, Role

_SHORTEST_TELLING_TITLE = 30


@dataclass(frozen=True, slots=True)
class Finding:
    change: UpgradeChange
    account: Account
    targets: tuple[Target, ...]


def findings(span: Span, history: History, packages: frozenset[str]) -> list[Finding]:
    """By section, then oldest first."""
    verdicts = list(_verdicts(span, history))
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
    return _joined(found)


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


def _account(span: Span, key: str) -> Account:
    excerpts = tuple(span.catalog.describing(key, with_remarks=True))
    edges = tuple(span.catalog.edges_from([key]))
    return Account(span.changes[key], excerpts, tuple(statements.on_change(excerpts, key)), edges)


def _verdicts(span: Span, history: History) -> Iterator[tuple[Account, Verdict]]:
    open_regressions = history.open_regressions()
    for fix, causes in open_regressions.items():
        yield _account(span, fix), Verdict(Impact.OPEN_REGRESSION, via=tuple(causes))
    for key in (*span.members, *span.revisited):
        if history.in_effect(key) and key not in open_regressions:
            accounts = stages(span, _account(span, key))
            if len(accounts) > 1:
                accounts = [stage for stage in accounts if span.contains_stage(stage.node)]
            elif key not in span.members:
                continue
            if not (history.restores(key) or history.reverts(key)):
                accounts = [matter for stage in accounts for matter in matters(stage)]
            yield from filter(None, (_judge(span, history, account) for account in accounts))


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
        return account, Verdict(Impact.FIXED_REGRESSION, via=repairs)
    return None


def _finding(
    span: Span, history: History, account: Account, verdict: Verdict, result: Result, packages: frozenset[str]
) -> Finding:
    instead = replacements(span, history, account)
    deadline, stating = _deadline(span, history, account)
    wanted = () if verdict.section is Impact.REQUIREMENT else tuple(targets(account, instead, packages))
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
    return Finding(change, account, wanted)


def _deadline(span: Span, history: History, account: Account) -> tuple[str | None, tuple[Evidence, ...]]:
    if removal := removed_in(span, history, account):
        version, edge = removal
        return f"{version}, which removed {keys.parts_of(edge.object).name}", edge.evidence[:1]
    if announced := statements.deadline(account.sentences):
        return announced[0], (replace(announced[1].evidence, rule="deadline"),)
    return None, ()
