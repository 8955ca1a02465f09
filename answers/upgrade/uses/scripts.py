"""The names that a JavaScript or TypeScript file refers to, resolved through `import` and `require`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tree_sitter import Node

from changegraph.answers.upgrade.uses.records import Broken, Call, Name, Origin, Reference, following_imports
from changegraph.language.scripts import field, line_of, text_of

_NAMES = (
    "identifier",
    "type_identifier",
    "shorthand_property_identifier",
    "shorthand_property_identifier_pattern",
)
_MEMBERS = ("member_expression", "nested_type_identifier", "nested_identifier")
_TRANSPARENT = ("await_expression", "parenthesized_expression", "as_expression", "non_null_expression")
_DECLARING = {"name", "pattern", "parameter"}
_FUNCTIONS = ("function_declaration", "function_expression", "arrow_function", "method_definition")


def references(root: Node) -> list[Reference]:
    nodes = list(_descendants(root))
    reading = _Reading()
    for node in nodes:
        if node.type in ("import_statement", "export_statement"):
            reading.statement(node)
        elif node.type == "call_expression" and field(node, "function") in ("require", "import"):
            reading.loading(node)
    names = [node for node in nodes if node.type in _NAMES and text_of(node) in reading.bound]
    declared = Counter(text_of(node) for node in names if _is_declared(node))
    for node in names:
        if (
            not _is_declared(node)
            and node.parent
            and not node.parent.type.startswith(("import_", "namespace_"))
        ):
            known = reading.bound[text_of(node)]
            is_shadowed = declared[text_of(node)] > (text_of(node) in reading.variables)
            reading.chain(node, replace(known, origin=Origin.GUESSED) if is_shadowed else known)
    return reading.found


def guarded(broken: Sequence[Broken]) -> list[bool]:
    return following_imports(broken, [_is_guarded(each.reference.node, each.name[-1]) for each in broken])


class _Reading:
    def __init__(self) -> None:
        self.found: list[Reference] = []
        self.bound: dict[str, Reference] = {}
        self.variables: set[str] = set()  # those of `bound` that a declaration binds

    def statement(self, node: Node) -> None:
        required = next((c for c in node.named_children if c.type == "import_require_clause"), None)
        if not (source := field(required or node, "source")):
            return
        module = Reference((source,), Origin.IMPORTED, line_of(node), is_import=True, modules=1, node=node)
        count = len(self.found)
        for part in _descendants(node):
            if part.type in ("import_specifier", "export_specifier"):
                local = (field(part, "alias") or field(part, "name")) * (part.type == "import_specifier")
                self._bind(local, replace(module, name=(source, field(part, "name")), line=line_of(part)))
            elif part.type == "identifier" and part.parent and not part.parent.type.endswith("_specifier"):
                is_default = part.parent.type == "import_clause"
                self._bind(text_of(part), replace(module, name=(source, "default")) if is_default else module)
        if count == len(self.found):
            self.found.append(module)

    def loading(self, call: Node) -> None:
        arguments = call.child_by_field_name("arguments")
        given = arguments.named_children[0] if arguments and arguments.named_children else None
        if given and given.type == "string":
            is_required = field(call, "function") == "require"
            module = Reference((text_of(given),), Origin.IMPORTED, line_of(call), None, True, 1, node=call)
            is_promise = not is_required and not (call.parent and call.parent.type == "await_expression")
            if is_promise:
                self.found.append(module)
            else:
                self.chain(call, replace(module, is_required=is_required), may_bind=True)

    def chain(self, node: Node, start: Reference, *, may_bind: bool = False) -> None:
        """From a module or a bound name, through the members that follow it."""
        name: Name = start.name
        while (parent := node.parent) and parent.named_children[0] == node:
            if parent.type in _MEMBERS:
                name = (*name, text_of(parent.named_children[-1]))
            elif parent.type not in _TRANSPARENT:
                break
            node = parent
        is_first = bool(parent and parent.named_children[0] == node)
        kind = parent.type if parent and is_first else ""
        call = _call(parent) if parent and kind in ("call_expression", "new_expression") else None
        is_assigned = kind == "assignment_expression" and len(name) > len(start.name)
        reference = replace(
            start, name=name, line=line_of(node), call=call, is_assigned=is_assigned, node=node
        )
        self.found.append(replace(reference, is_import=may_bind and not call))
        target = (
            parent.child_by_field_name("name") if parent and parent.type == "variable_declarator" else None
        )
        for local, members, place in _destructured(target) if target else ():
            member = replace(
                reference, name=(*name, *members), line=line_of(place), is_import=may_bind, node=place
            )
            self.found += [member] * bool(members)
            if may_bind:
                self.variables.add(local)
                self.bound[local] = replace(member, is_required=False)

    def _bind(self, local: str, reference: Reference) -> None:
        self.found.append(reference)
        self.bound[local] = reference


def _descendants(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        pending += reversed(node.named_children)


def _destructured(target: Node) -> Iterator[tuple[str, Name, Node]]:
    """A member with a default value cannot be missing, and is left out."""
    if target.type == "identifier":
        yield text_of(target), (), target
    for part in target.named_children if target.type == "object_pattern" else ():
        if part.type == "shorthand_property_identifier_pattern":
            yield text_of(part), (text_of(part),), part
        elif part.type == "pair_pattern" and part.named_children[-1].type == "identifier":
            yield field(part, "value"), (field(part, "key"),), part


def _is_declared(node: Node) -> bool:
    parent = node.parent
    if not parent or parent.type.startswith(("jsx_", "generic_", "export_", "import_")):
        return False
    if node.type.endswith("_pattern") or parent.type.endswith("_pattern"):
        return True
    return parent.type not in _MEMBERS and any(
        parent.child_by_field_name(name) == node for name in _DECLARING
    )


def _call(node: Node) -> Call:
    """The keys of an object literal stand for keywords."""
    arguments = node.child_by_field_name("arguments")
    given = arguments.named_children if arguments else []
    keywords: dict[str, tuple[str | None, int]] = {}
    for part in (part for each in given if each.type == "object" for part in each.named_children):
        value = part.child_by_field_name("value")
        literal = text_of(value) if value and value.type in ("string", "number", "true", "false") else None
        keywords[field(part, "key") or field(part, "name") or text_of(part)] = literal, line_of(part)
    return Call(keywords, (None,) * len(given))


def _is_guarded(node: Node, word: str) -> bool:
    """A missing member is only `undefined`, which code may test for."""
    start, is_deferred = node, False
    while parent := node.parent:
        test = parent.child_by_field_name("condition") or parent.child_by_field_name("left")
        is_test = parent.type in ("if_statement", "ternary_expression", "binary_expression") and test
        if is_test and (word in text_of(test) or "version" in text_of(test).lower()):
            return not (node == test and start.parent and start.parent.type == "call_expression")
        if node == start and (
            parent.type == "unary_expression"
            or any(c.type in ("optional_chain", "?.") for c in parent.children)
        ):
            return True
        if parent.type == "try_statement" and node.type == "statement_block" and not is_deferred:
            handler = parent.child_by_field_name("handler")
            if handler and "throw " not in text_of(handler):
                return True
        is_deferred |= parent.type in _FUNCTIONS
        node = parent
    return False
