"""From what the notes say of a change to the names to look for in code."""

import builtins
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from changegraph.answers.records.upgrades import Replacement
from changegraph.answers.upgrade.sections import Account
from changegraph.answers.upgrade.uses.records import Name, Target, name_of
from changegraph.graph.catalog import Catalog
from changegraph.ontology import keys
from changegraph.ontology.vocabulary import Kind, NodeType, Relation

_QUALIFIED = re.compile(r"(?<![\w.:])[A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)++")
_TOKEN = re.compile(r"[A-Za-z_]\w*+(?:(?:\.|::)[A-Za-z_]\w*+)*+")
_SETTING = re.compile(r"""\b(?P<keyword>[A-Za-z_]\w*+)=(?P<value>"[^"]{0,80}"|'[^']{0,80}'|[\w.-]++)""")
_CALL = re.compile(rf"(?<![\w.:])(?P<callee>{_TOKEN.pattern})\((?P<arguments>[^()]{{1,200}})\)")
_FAMILY = re.compile(r"\b(?P<first>[a-z]++), (?P=first)_\w++(?:,| and| or) ")
_IDENTIFIER = re.compile(r"-{0,2}[A-Za-z_][\w-]*|@[\w-]+/[\w/-]+")
_EXCEPTION = re.compile(r"\w*(?:Error|Warning|Exception)")
_ARGUMENT_WORDS = {"argument", "arguments", "arg", "args", "kwarg", "kwargs", "keyword", "parameter"}
_ARGUMENT_WORDS |= {"parameters", "option", "options"}
_OWNING_WORDS = {"from", "in", "of", "to", "on", "for"}
_FILE_ENDINGS = {"py", "h", "md", "txt", "toml", "json", "rs", "c", "cpp", "yml", "yaml", "cfg", "ini"}
_SHARE_OF_A_PACKAGE = 0.25


def packages(catalog: Catalog, project: str) -> frozenset[str]:
    """The names that the project is imported by: its own, and those that begin many of its APIs."""
    own = project.rpartition("/")[2].replace("-", "_")
    names = (_name(key) for key in catalog.keys_of_type(NodeType.API, project))
    roots = Counter(name[0] for name in names if len(name) > 1 and not name[0].istitle())
    spelled = {own, own.removeprefix("python_"), own.removeprefix("py")}
    akin = {root for root in roots if root.lower() in spelled or root.lstrip("_").startswith(f"{own}_")}
    common = {root for root, uses in roots.items() if uses >= _SHARE_OF_A_PACKAGE * roots.total()}
    return frozenset({own, *(akin or common)})


def targets(account: Account, replacements: Iterable[Replacement], roots: frozenset[str]) -> list[Target]:
    return _Reading(account, replacements, roots).targets()


def is_conclusive(target: Target, roots: frozenset[str]) -> bool:
    """Not so for a name that the notes only mention, or that may be another library's."""
    root = target.name[0] if len(target.name) > 1 else ""
    return target.is_sure and (target.is_retired or root in roots or not root.islower())


def _name(key: str) -> Name:
    return name_of(keys.parts_of(key).name)


class _Reading:
    def __init__(self, account: Account, replacements: Iterable[Replacement], roots: frozenset[str]) -> None:
        self._account, self._roots = account, roots
        self._title = account.node.title.replace("`", "")
        self._text = " ".join(sentence.text for sentence in account.sentences)
        self._lead = f"{self._title} {account.sentences[0].text if account.sentences else ''}"
        self._tokens = _TOKEN.findall(self._text)
        code = " ".join(sample.text for excerpt in account.excerpts for sample in excerpt.code)
        self._written = list(dict.fromkeys(map(name_of, _QUALIFIED.findall(f"{self._text} {code}"))))
        steps = [step for step in replacements if not step.after_target]
        self._new = {name_of(name) for step in steps for name in (step.new, *step.through)}
        self._retired = self._named(Relation.REMOVES, Relation.DEPRECATES)
        self._retired += [name_of(step.old) for step in steps if name_of(step.old) not in self._retired]
        self._retired = self._retired or self._taken_out()
        self._added = self._named(Relation.INTRODUCES)

    def targets(self) -> list[Target]:
        modified, mentioned = self._named(Relation.MODIFIES), self._named(Relation.MENTIONS)
        stated = [*self._retired, *modified, *self._spelled_in_title()]
        leading = [name for name in mentioned if self._is_subject(name, self._lead)]
        if not self._retired:  # a title's "sift" for the `Sieve::sift` of the text
            titled = set(_TOKEN.findall(self._title))
            leading += [
                n for n in mentioned if n[0].istitle() and n[-1] in titled and self._is_subject(n, self._text)
            ]
        central = stated + leading or [name for name in mentioned if self._is_subject(name, self._text)]
        arguments = [name for name in dict.fromkeys(central) if self._is_argument(name)]
        callables = [name for name in dict.fromkeys(central) if name not in arguments]
        found = list(self._arguments(arguments, callables, mentioned))
        owners = {target.name for target in found} | set(self._holders())
        for name in callables:
            if name in self._retired:
                # `sift(None)` retires one way to call it.
                is_whole = self._title.count(f"{name[-1]}(") == self._title.count(f"{name[-1]}()")
                found.append(Target(self._qualified(name), is_retired=True, is_sure=is_whole))
            elif name not in owners and self._qualified(name) not in owners:
                found.append(self._narrowed(name, is_sure=name in stated or self._heads_title(name)))
        if not self._retired and not arguments:
            found += [Target(self._qualified(name), is_sure=False) for name in self._beside(mentioned)]
        return list(self._finished(found))

    def _finished(self, found: list[Target]) -> Iterator[Target]:
        """Each once, and no bare name that a fuller one stands for."""
        is_method = bool({"method", "methods"} & set(self._tokens))
        seen = {target.name[-1] for target in found if len(target.name) > 1}
        for target in found:
            if str(target) not in seen:
                seen.add(str(target))
                separator = "::" if "::".join(target.name[-2:]) in self._text else "."
                yield replace(target, spared=frozenset(self._new), is_method=is_method, separator=separator)

    def _named(self, *relations: Relation) -> list[Name]:
        names = (_name(edge.object) for edge in self._account.having(*relations))
        return [
            name
            for name in dict.fromkeys(names)
            if all(map(_IDENTIFIER.fullmatch, name))
            and not (len(name) > 1 and name[-1] in _FILE_ENDINGS)
            and not (len(name) == 1 and self._is_no_api(name[0], relations))
            and (Relation.REMOVES in relations or not _EXCEPTION.fullmatch(name[-1]))
        ]

    def _is_no_api(self, word: str, relations: tuple[Relation, ...]) -> bool:
        """A test, a string value, or a name of the language that the notes only use."""
        is_borrowed = word.startswith("__") or hasattr(builtins, word)
        return (
            word.startswith("test_")
            or f'="{word}"' in self._text
            or (is_borrowed and Relation.REMOVES not in relations)
        )

    def _taken_out(self) -> list[Name]:
        """Only where it is marked as breaking does "Remove `Chute` from `mill.core`" take away an API."""
        verb, name, preposition, *_ = (*_TOKEN.findall(self._title), "", "", "")
        is_removal = verb.lower().startswith(("remove", "drop")) and preposition == "from"
        is_api = name_of(name) in self._named(Relation.MENTIONS)
        return [name_of(name)] if is_removal and is_api and Kind.BREAKING in self._account.node.kinds else []

    def _heads_title(self, name: Name) -> bool:
        """Whether the title is about it, as in "`grind` is slower" or "Round the totals of `weigh`"."""
        words = ["", "", *_TOKEN.findall(self._title)]
        return any(
            name_of(word) == name and (not before or before in _OWNING_WORDS) and earlier != "instead"
            for earlier, before, word in zip(words, words[1:], words[2:], strict=False)
        )

    def _is_subject(self, name: Name, text: str) -> bool:
        """Whether a mention stands in a text as what changed, and not as the way out."""
        if (
            name in self._new
            or name in self._added
            or not any(name_of(token)[-len(name) :] == name for token in _TOKEN.findall(text))
        ):
            return False
        for sentence in self._account.sentences:
            if (at := sentence.text.find(name[-1])) >= 0:
                return at < len(sentence.before_advice)
        return True

    def _beside(self, mentioned: list[Name]) -> Iterator[Name]:
        """The rest of a list that holds a modified API: "sift, sift_fine and sift_coarse"."""
        edges = self._account.having(Relation.MODIFIES)
        said = " ".join(edge.evidence[0].quote for edge in edges if edge.evidence)
        stems = {_name(edge.object)[-1].partition("_")[0] for edge in edges}
        listed = {match["first"] for match in _FAMILY.finditer(said.replace("`", ""))}
        yield from ((stem,) for stem in sorted(stems) if stem in listed)
        yield from (
            name for name in mentioned if self._is_subject(name, said) and not self._is_argument(name)
        )

    def _spelled_in_title(self) -> Iterator[Name]:
        """A function of the entry's code that its title names in plain words."""
        words = f"_{'_'.join(re.findall(r'[a-z0-9]+', self._title.lower()))}_"
        if not self._retired:
            yield from (
                name
                for name in self._written
                if name[0] in self._roots and f"_{name[-1]}_" in words and name not in self._new
                if "_" in name[-1] or words.startswith(f"_{name[-1]}_")
            )

    def _is_argument(self, name: Name) -> bool:
        leaf = name[-1]
        if leaf.startswith("-") or not leaf.islower() or leaf not in self._tokens or f"{leaf}(" in self._text:
            return False
        if len(name) > 1:  # the notes never wrote it whole, so it was joined to its function
            return name not in self._written and self._is_argument((leaf,))
        places = [index for index, token in enumerate(self._tokens) if token == leaf]
        near = {token for index in places for token in self._tokens[max(index - 1, 0) : index + 5]}
        return f"{leaf}=" in self._text or bool(near & _ARGUMENT_WORDS)

    def _arguments(
        self, arguments: list[Name], callables: list[Name], mentioned: list[Name]
    ) -> Iterator[Target]:
        """An argument belongs to the functions named with it; with none, to any of the project's."""
        standing = [name for name in callables if name not in self._retired]
        standing = [name for name in standing if self._is_subject(name, self._lead)] or [
            name for name in (*standing, *mentioned) if name[0] in self._roots and name not in self._new
        ][:1]
        values = {match["keyword"]: match["value"] for match in _SETTING.finditer(self._title)}
        is_default = any(word.lower() in ("default", "defaults") for word in _TOKEN.findall(self._title))
        for *parent, keyword in arguments:
            is_retired = (*parent, keyword) in self._retired
            owners = [tuple(parent)] * bool(parent) + standing or self._holders() or [()]
            for owner in dict.fromkeys(map(self._qualified, owners)):
                if is_default and not is_retired and owner:
                    yield Target(owner, keyword, is_default=True)
                else:
                    is_narrow = keyword in values and (not is_retired or values[keyword][0] in "\"'")
                    value = values[keyword].strip("\"'") if is_narrow else None
                    yield Target(owner, keyword, value, is_positional="positional" in self._lead)

    def _narrowed(self, name: Name, *, is_sure: bool) -> Target:
        """`grind(mode="wet")` concerns only the calls that ask for it, if the title speaks of "wet"."""
        for call in _CALL.finditer(self._text):
            for setting in _SETTING.finditer(call["arguments"]) if name_of(call["callee"]) == name else ():
                value = setting["value"].strip("\"'")
                if value != setting["value"] and value in _TOKEN.findall(self._title):
                    return Target(self._qualified(name), setting["keyword"], value)
        return Target(self._qualified(name), is_sure=is_sure)

    def _holders(self) -> list[Name]:
        """The module or class that bare names are taken from: "removed `soak` from `mill.wet`"."""
        if not any(len(name) == 1 for name in self._retired):
            return []
        tokens = _TOKEN.findall(self._lead)
        return [
            name
            for before, token in itertools.pairwise(tokens)
            if before in _OWNING_WORDS and (name := name_of(token)) not in {*self._new, *self._retired}
            if (name[0] in self._roots and len(name) > 1) or (before == "from" and token[0].isupper())
        ][:1]

    def _qualified(self, name: Name) -> Name:
        """The full name, where the entry or its code writes exactly one."""
        if not name or name[0] in self._roots or name[0].startswith("-"):
            return name
        fuller = [
            written
            for written in self._written
            if written[0] in self._roots and written[-len(name) :] == name and written not in self._new
        ]
        if len(fuller) == 1:
            return fuller[0]
        holders = [holder for holder in self._holders() if holder[0] in self._roots]
        return (*holders[0], *name) if holders and len(name) == 1 and name in self._retired else name
