"""Which commits a branch has, itself or as copies. It is read from git, so it need not be ingested."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from changegraph.answers.records.backports import Holding, Sign
from changegraph.ontology import keys
from changegraph.repository.clone import Clone
from changegraph.repository.conventions import copied_from, named_causes, reverted_hash
from changegraph.repository.log import Entry
from changegraph.repository.patches import patch_ids

# What a backport adds to a subject: "[3.1] ", "[release/3.1] ", "[backport] ", and its own number.
_BRANCH_TAGS = re.compile(r"(?:\[[^\]\d]{0,30}(?:\d|backport|stable|cherry)[^\]]{0,30}\]:? ?){0,3}", re.I)
_NUMBERS = re.compile(r"(?: ?\((?:#|GH-)\d{1,9}\)){0,4}\.?$")
_MERGED = re.compile(r"Merge pull request #(?P<number>\d{1,9})\b")
_REVERT = re.compile(r'Revert "(?P<subject>.+)"')
_LONGEST_ENDING = 60


def plain_subject(subject: str) -> str:
    tags = _BRANCH_TAGS.match(subject)
    return " ".join(subject[tags.end() if tags else 0 : _ending(subject)].lower().split())


def causes_of(commit: Entry) -> set[str]:
    return {written[: keys.SHORTEST_HASH] for written in named_causes(commit.body)}


def _ending(subject: str) -> int:
    numbers = _NUMBERS.search(subject, max(0, len(subject) - _LONGEST_ENDING))
    return numbers.start() if numbers else len(subject)


class Branch:
    def __init__(self, clone: Clone, name: str) -> None:
        self.name = name
        self.tip = clone.git.resolve(name)
        self._clone = clone
        history = clone.history(self.tip)
        self._age = {commit.hash: age for age, commit in enumerate(history)}
        # Each list is newest first.
        self._by_origin: dict[str, list[Entry]] = defaultdict(list)
        self._by_subject: dict[str, list[Entry]] = defaultdict(list)
        self._by_number: dict[str, str] = {}
        for commit in history:
            self._index(commit)
        self._reverted_by = self._reverts(history)

    def survey(self, hashes: Collection[str]) -> dict[str, Holding]:
        """Those of the commits that the branch has, each with its newest copy."""
        found = {digits: self._holding(digits, Sign.ANCESTRY) for digits in hashes if digits in self._age}
        sought = [digits for digits in hashes if digits not in found or found[digits].reverted_by]
        commits = self._clone.commits(self._clone.oldest_first(sought))
        if not commits:
            return found
        self._clone.learn_ancestry([self.tip, *sought])
        owners: dict[str, str] = {}

        def claim(commit: Entry, copies: list[str], sign: Sign) -> None:
            for copy in copies:
                if commit.hash in found and not found[commit.hash].reverted_by:
                    return
                if sign is Sign.MARKER or self._may_copy(commit.hash, copy, owners):
                    owners.setdefault(copy, commit.hash)
                    holding = self._holding(copy, sign)
                    if commit.hash not in found or not holding.reverted_by:
                        found[commit.hash] = holding

        for commit in commits:
            claim(commit, self._marked(commit), Sign.MARKER)
        for commit in commits:
            twins = [other.hash for other in self._namesakes(commit) if other.authored == commit.authored]
            claim(commit, twins, Sign.AUTHORSHIP)
        for commit in commits:  # a backport that was adapted by hand often has a new date
            adapted = [
                other.hash for other in self._namesakes(commit) if causes_of(other) & causes_of(commit)
            ]
            claim(commit, adapted, Sign.CAUSE)
        rest = [commit for commit in commits if commit.hash not in found or found[commit.hash].reverted_by]
        for commit, copies in self._same_patches(rest):
            claim(commit, copies, Sign.PATCH)
        return found

    def lookalike(self, digits: str) -> str | None:
        """The branch's only commit of the same subject. That is a reason to compare, and no proof."""
        namesakes = [other.hash for other in self._namesakes(self._clone.commit(digits))]
        if len(namesakes) != 1 or namesakes[0] in self._reverted_by:
            return None
        return None if self._clone.is_ancestor(namesakes[0], digits) else namesakes[0]

    def numbered(self, number: str) -> Holding | None:
        """For a pull request whose commit is not known."""
        digits = self._by_number.get(number)
        return self._holding(digits, Sign.NUMBER) if digits else None

    def released(self, versions: Collection[str]) -> Holding | None:
        tags = self._clone.git.find(f"refs/tags/{v}{version}" for version in versions for v in ("v", ""))
        return next((Holding(tag, Sign.RELEASE) for tag in tags.values() if tag in self._age), None)

    def _holding(self, digits: str, sign: Sign) -> Holding:
        return Holding(digits, sign, self._reverted_by.get(digits))

    def _may_copy(self, digits: str, copy: str, owners: dict[str, str]) -> bool:
        """A reland looks like its original. Neither that one nor a copy of that one stands for it."""
        if self._clone.is_ancestor(copy, digits):
            return False
        return copy not in owners or not self._clone.is_ancestor(owners[copy], digits)

    def _index(self, commit: Entry) -> None:
        for origin in copied_from(commit.body):
            self._by_origin[origin[: keys.SHORTEST_HASH]].append(commit)
        self._by_subject[plain_subject(commit.subject)].append(commit)
        merged = _MERGED.match(commit.subject)
        ending = commit.subject[_ending(commit.subject) :]
        for number in [merged["number"]] if merged else re.findall(r"\d+", ending):
            self._by_number.setdefault(number, commit.hash)

    def _namesakes(self, commit: Entry) -> list[Entry]:
        subject = plain_subject(commit.subject)
        return self._by_subject.get(subject, []) if subject else []

    def _copies_of(self, written: str) -> list[str]:
        return [
            copy.hash
            for copy in self._by_origin.get(written[: keys.SHORTEST_HASH], ())
            if any(written.startswith(name) or name.startswith(written) for name in copied_from(copy.body))
        ]

    def _marked(self, commit: Entry) -> list[str]:
        """Its copies, its original, and the other copies of that."""
        origins = copied_from(commit.body)
        copies = [copy for name in (commit.hash, *origins) for copy in self._copies_of(name)]
        return copies + [each for each in self._clone.git.find(origins).values() if each in self._age]

    def _same_patches(self, commits: list[Entry]) -> Iterator[tuple[Entry, list[str]]]:
        """Only what the branch gained since it forked is compared, and only where the files agree."""
        hashes = [commit.hash for commit in commits]
        if not hashes:
            return
        boundary = self._clone.reached(hashes, [self.tip], "--boundary")
        forks = {name.lstrip("-") for name in (*boundary, *hashes)} & self._age.keys()
        since = self._clone.reached([self.tip], sorted(forks, key=self._age.__getitem__)[-1:])
        wanted, offered = self._clone.files(hashes), self._clone.files(since)
        shared = set(wanted.values()) & set(offered.values())
        patches = patch_ids(
            self._clone.git, [d for d, paths in (wanted | offered).items() if paths in shared]
        )
        copies: dict[str | None, list[str]] = defaultdict(list)
        for digits in since:
            if digits in patches:
                copies[patches[digits]].append(digits)
        for commit in commits:
            yield commit, copies[patches.get(commit.hash)]

    def _reverts(self, history: list[Entry]) -> dict[str, str]:
        """Newest first, so that a revert which was itself reverted undoes nothing."""
        full = self._clone.git.find(reverted_hash(commit.body) or "" for commit in history)
        reverted_by: dict[str, str] = {}
        for commit in history:
            if commit.hash not in reverted_by and (target := self._target(commit, full)):
                for digits in (target, *self._clone.parts(target)):
                    reverted_by.setdefault(digits, commit.hash)
        return reverted_by

    def _target(self, revert: Entry, full: dict[str, str]) -> str | None:
        """A revert that was cherry-picked names the original, and undoes the branch's copy of it."""
        written = reverted_hash(revert.body)
        if (named := full.get(written or "")) in self._age:
            return named
        candidates = self._copies_of(written) if written else []
        if quoted := _REVERT.match(revert.subject):
            candidates += [commit.hash for commit in self._by_subject.get(plain_subject(quoted[1]), ())]
        return next((digits for digits in candidates if self._age[digits] > self._age[revert.hash]), None)
