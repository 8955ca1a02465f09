"""`audit`: the known fixes of a branch's changes that the branch lacks."""

from collections.abc import Iterator
from dataclasses import replace

from changegraph.answers.backport import cautions
from changegraph.answers.backport.closure import OTHER_BRANCH, Member, closure_of, drawn_by, is_merged, stated
from changegraph.answers.backport.inventory import Inventory
from changegraph.answers.backport.sequence import sequence_of
from changegraph.answers.records.backports import Backport
from changegraph.graph.chains import chronology
from changegraph.ontology import keys
from changegraph.ontology.records import Node
from changegraph.ontology.vocabulary import CHANGE_TYPES, Relation

_REPAIRS = (Relation.FIXES_REGRESSION_OF, Relation.REVERTS)


def audit(inventory: Inventory) -> Backport:
    assert inventory.branch
    catalog = inventory.catalog
    blamed = _blamed(inventory)
    closure = closure_of(catalog, [Member(node) for node in blamed])
    inventory.take(member.node for member in (*closure.bound.values(), *closure.optional.values()))
    carried = {node.key: node for node in blamed if inventory.has(node)}

    findings: dict[str, Member] = {}
    doubtful: dict[str, Member] = {}
    for fix, binds in _lacking_fixes(inventory, carried):
        doubt = _doubt(inventory, fix, carried[fix.after or ""]) if binds else None
        listed = findings if binds and not doubt else doubtful
        first = listed.get(fix.node.key)
        via = (*first.via, *fix.via) if first else fix.via
        listed[fix.node.key] = replace(fix, via=via, why=(doubt,) if doubt else fix.why)

    bound = closure_of(catalog, findings.values()).bound
    wanted = [member for member in inventory.distinct(bound.values()) if inventory.is_wanted(member.node)]
    sequence = sequence_of(inventory, wanted)
    others = [member for key, member in doubtful.items() if key not in bound]
    optional = [m for m in inventory.distinct([*wanted, *others], keep=bound) if m.node.key not in bound]
    named = {end for member in wanted for edge in member.via for end in (edge.subject, edge.object)}
    flawed = sorted((carried[key] for key in named & carried.keys()), key=chronology)

    warnings = cautions.warnings_on(inventory, [member.node for member in sequence.members])
    notes = [
        f"Checked: the changes of {inventory.branch.name} with a recorded fix or revert ({len(carried)})."
    ]
    if not wanted:
        notes.insert(0, cautions.none_recorded(inventory, "Fixes that the branch lacks"))
    notes += ["Only ingested history is searched for fixes.", *cautions.limits(inventory)]
    return Backport(
        requested=tuple(inventory.pick(Member(node)) for node in flawed),
        required=tuple(inventory.pick(_with_absent_causes(inventory, fix)) for fix in sequence.members),
        optional=tuple(map(inventory.pick, sorted(optional, key=lambda member: chronology(member.node)))),
        onto=inventory.branch.name,
        commits=sequence.commits,
        command=sequence.command,
        unpicked=sequence.unpicked,
        warnings=tuple(warnings),
        notes=(*warnings, *notes, *(["Conflicts not checked."] if sequence.command else [])),
    )


def _blamed(inventory: Inventory) -> list[Node]:
    """The project's changes that something repairs, and the commits of those that are merges."""
    catalog = inventory.catalog
    objects = {edge.object for edge in catalog.edges(_REPAIRS)[1]}
    objects |= {edge.subject for edge in catalog.edges_to(objects, [Relation.PART_OF])}
    nodes = (node for _, node in sorted(catalog.nodes(objects).items()))
    return [node for node in nodes if node.type in CHANGE_TYPES and node.project == inventory.project]


def _lacking_fixes(inventory: Inventory, carried: dict[str, Node]) -> Iterator[tuple[Member, bool]]:
    for node in carried.values():
        for fix, binds in drawn_by(inventory.catalog, Member(node)):
            # A part's fix is listed under the part, and a merge's under the merge if the branch has that.
            listed_elsewhere = (
                len(fix.via) > 1 and fix.via[1].relation in _REPAIRS and fix.via[1].object in carried
            )
            repairs = any(edge.relation in _REPAIRS for edge in fix.via)
            if repairs and not listed_elsewhere and inventory.is_wanted(fix.node):
                yield fix, binds


def _with_absent_causes(inventory: Inventory, fix: Member) -> Member:
    """Of a fix with several causes, a part or all may be for one that the branch never took."""
    blames = stated(inventory.catalog.edges_from([fix.node.key], [Relation.FIXES_REGRESSION_OF]))
    causes = (inventory.catalog.node(edge.object) for edge in blames if len(blames) > 1)
    ours = (node for node in causes if node.type in CHANGE_TYPES and node.project == inventory.project)
    absent = [node.key for node in ours if not inventory.has(node)]
    return (
        replace(fix, why=(f"it also fixes {', '.join(absent)}, which the branch lacks",)) if absent else fix
    )


def _doubt(inventory: Inventory, fix: Member, cause: Node) -> str | None:
    """Why a stated fix that the branch lacks is still no finding."""
    catalog, held = inventory.catalog, inventory.holding(fix.node)
    if held and held.reverted_by:
        return "the branch had it, and reverted it"
    if alike := inventory.lookalike(fix.node):
        return f"the branch's {alike[: keys.KEY_HASH]} has the same subject"
    if catalog.edges_from([cause.key], [Relation.BACKPORTS]) and not inventory.inherits(cause):
        return OTHER_BRANCH
    if cautions.is_withdrawn(inventory, fix.node):
        return "it was reverted itself"
    if fix.via[-1].relation is Relation.REVERTS:
        if catalog.edges_from([cause.key], [Relation.REVERTS]):
            return "it lands again what the branch reverted"
        if not cautions.is_withdrawn(inventory, cause) and is_merged(fix.node):
            return "what it reverts was relanded"
    if is_merged(fix.node) and not inventory.commits(fix.node):
        return "no commit is known for it, so the branch may have it"
    return None
