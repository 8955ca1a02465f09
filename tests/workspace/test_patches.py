"""A workspace that was patched step by step equals one built afresh from the same sources."""

import json
import random
import shutil
import sqlite3
import subprocess
from contextlib import closing, suppress

import pytest

from changegraph import KnowledgeBase
from changegraph.embeddings.keywords import EVERY, KeywordIndex
from changegraph.errors import InputError
from changegraph.graph.store import open_store
from changegraph.ingest import pieces
from changegraph.workspace import building, executors, extracting, indexing
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout

pytestmark = pytest.mark.slow

ARCHIVE = ("texts", "pieces", "tags", "families", "evidence")
WORDS = ["stone", "wheel", "sack", "flour", "sluice", "ledger"]
SENTENCES = [
    "Fix the {word}, broken since #{number}",
    "Fix a regression from {hash} in the {word}",
    "Revert {hash}",
    "Follow-up to #{number}: tune the {word} on {card}",
    "Fixes #{number}",
    "Closes issue #{number}",
    "See #{number} and acme/oven#{number}",
    "Deprecate `mill.{word}`; use `mill.grind` instead",
    "Add `mill.{word}`, which requires {card}",
    "Fix a regression in v{version} that lost the {word}",
    "{word}: tidy up",
]


class Project:
    """Random edits to a clone and to files. Few numbers are used, so that sources often share them."""

    def __init__(self, folder, seed):
        self.dice = random.Random(seed)
        self.folder, self.clone = folder, folder / "mill"
        self.knowledge = KnowledgeBase(folder / "space")
        self.hashes, self.day = ["abc1234def5678abc1234def5678abc1234def56"], 0
        self.releases = []
        self.clone.mkdir()
        self.git("init", "--initial-branch=main")
        self.commits()

    def git(self, *arguments):
        moment = f"{1_767_225_600 + self.day * 86_400} +0000"
        names = {"NAME": "Miller", "EMAIL": "miller@example.org", "DATE": moment}
        environment = {f"GIT_{r}_{k}": v for r in ("AUTHOR", "COMMITTER") for k, v in names.items()}
        command = [shutil.which("git"), *arguments]
        done = subprocess.run(command, cwd=self.clone, env=environment, check=True, capture_output=True)
        return done.stdout.decode().strip()

    def number(self):
        return self.dice.randint(10, 28)

    def version(self):
        return f"1.{self.dice.randint(0, 3)}{self.dice.choice(['', '.0'])}"

    def hash(self):
        return self.dice.choice(self.hashes)[: self.dice.choice([7, 9, 12, 40])]

    def sentence(self):
        word, card = self.dice.choice(WORDS), self.dice.choice(["H100", "sm_130", "gfx942"])
        values = {"number": self.number(), "hash": self.hash(), "version": self.version()}
        return self.dice.choice(SENTENCES).format(word=word, card=card, **values)

    def commit(self):
        self.day += self.dice.choice([1, 1, 1, 3, -2])
        (self.clone / f"{self.dice.choice(WORDS)}.c").write_text(str(self.dice.random()))
        own = self.dice.choice(["", f" (#{self.number()})"])
        trailer = self.dice.choice(["", "", f"Differential Revision: D1000{self.number()}"])
        self.git("add", "--all")
        self.git("commit", "-m", f"{self.sentence()}{own}\n\n{self.sentence()}\n\n{trailer}")
        self.hashes.append(self.git("rev-parse", "HEAD"))

    def ingest(self, path):
        self.knowledge.ingest(path, embed=False, project="mill", rules_only=True)

    def commits(self):
        for _ in range(self.dice.randint(1, 3)):
            self.commit()
        self.ingest(self.clone)

    def merge(self):
        self.git("checkout", "-B", "topic")
        self.commit()
        self.commit()
        self.git("checkout", "main")
        self.git("merge", "--no-ff", "-m", f"Merge pull request #{self.number()} from acme/topic", "topic")
        self.ingest(self.clone)

    def tag(self):
        self.git("tag", "--force", f"v{self.version()}")
        self.ingest(self.clone)

    def rewrite(self):
        self.git("reset", "--hard", self.dice.choice(self.git("rev-list", "-3", "HEAD").split()))
        self.commits()

    def document(self):
        lines = ["# Changelog"]
        for _ in range(self.dice.randint(1, 2)):
            dated = self.dice.choice(["", f" - 2026-02-1{self.dice.randint(0, 9)}"])
            lines += ["", f"## {self.version()}{dated}", ""]
            for _ in range(self.dice.randint(1, 4)):
                credits = [f"#{self.number()}", f"#{self.number()}", self.hash()]
                credited = ", ".join(self.dice.sample(credits, self.dice.randint(0, 2)))
                lines.append(f"- {self.sentence()}{f' ({credited})' if credited else ''}")
        path = self.folder / f"notes-{self.dice.randint(1, 3)}.md"
        path.write_text("\n".join(lines) + "\n")
        self.ingest(path)

    def changelog(self):
        """One long file, in which a release comes, goes, moves or is edited."""
        at = self.dice.randint(0, len(self.releases))
        dated = self.dice.choice(["", f" - 2026-02-1{self.dice.randint(0, 9)}"])
        entries = "".join(f"- {self.sentence()} (#{self.number()})\n" for _ in range(self.dice.randint(1, 4)))
        self.releases[at : at + self.dice.choice([0, 0, 0, 1])] = [
            f"## 2.{self.dice.randint(0, 30)}{dated}\n\n{entries}"
        ]
        if self.dice.random() < 0.2:
            self.releases.append(self.releases.pop(0))
        path = self.folder / "CHANGELOG.md"
        path.write_text("# Changelog\n\n" + "\n".join(self.releases))
        self.ingest(path)

    def record(self):
        number, is_issue = self.number(), self.dice.random() < 0.6
        page = f"https://github.com/acme/mill/{'issues' if is_issue else 'pull'}/{number}"
        record = {"number": number, "title": self.sentence(), "body": self.sentence(), "url": page}
        record |= {"state": self.dice.choice(["OPEN", "CLOSED"]), "createdAt": "2026-01-05T00:00:00Z"}
        path = self.folder / f"records-{self.dice.randint(1, 2)}.json"
        path.write_text(json.dumps([record]))
        self.ingest(path)

    def forget(self):
        names = [source.source for source in self.knowledge.sources()]
        if len(names) > 1:
            self.knowledge.forget(self.folder / self.dice.choice(names))

    def link(self):
        relation = self.dice.choice(["fixes-regression-of", "references", "reverts"])
        target = self.dice.choice([f"mill#{self.number()}", f"mill@{self.hash()}"])
        with suppress(InputError):
            self.knowledge.link(f"mill#{self.number()}", relation, target, reason="seen in a test")

    def unlink(self):
        if edges := self.knowledge.edges().edges:
            edge = self.dice.choice(edges)
            self.knowledge.unlink(edge.subject, edge.relation, edge.object, reason="not so")

    def clear_corrections(self):
        (self.folder / "space/corrections.txt").unlink(missing_ok=True)
        self.ingest(self.clone)

    def step(self):
        often = [self.commits, self.document, self.document]
        others = [self.merge, self.tag, self.rewrite, self.record, self.forget, self.link, self.unlink]
        self.dice.choice([*often, *often, *others, *others, self.clear_corrections])()


def contents(workspace):
    generation = Generation.newest(Layout(workspace))
    built, keywords = generation.manifest, KeywordIndex(generation.folder)
    found = {"counts": {(built.passages, built.triples, built.vectors, built.pending, keywords.mean_length)}}
    for name, tables in (
        ("catalog", "nodes facets descriptions coverage taxonomies"),
        ("sources", "sources"),
        ("backlog", "backlog"),
    ):
        with closing(sqlite3.connect(generation.folder / f"{name}.sqlite")) as database:
            found |= {table: set(database.execute(f"SELECT * FROM {table}")) for table in tables.split()}
    catalog = generation.catalog
    found |= {"edge": set(catalog.each_edge()), "excerpt": set(catalog.each_excerpt())}
    found["summaries"] = set(catalog.query("SELECT uses, text FROM summaries"))
    found["kept"] = {catalog.query("SELECT " + ",".join(f"(SELECT count(*) FROM {t})" for t in ARCHIVE))[0]}
    found["hits"] = {(t, *keywords.holding_any([t], EVERY)) for t in keywords.terms_starting("")}
    return found


def assert_equals_a_fresh_build(workspace):
    fresh = workspace.with_name("fresh")
    shutil.rmtree(fresh, ignore_errors=True)
    shutil.copytree(workspace, fresh)
    KnowledgeBase(fresh).rebuild(embed=False, rules_only=KnowledgeBase(fresh).stats().rules_only)
    patched, built = contents(workspace), contents(fresh)
    for part in reversed(built):
        assert (patched[part] - built[part], built[part] - patched[part]) == (set(), set()), part


@pytest.fixture
def ways(monkeypatch):
    """How each generation of the workspace "space" was written."""
    taken = []
    for way, write in (("patch", indexing.patch_indexes), ("whole", indexing.write_indexes)):

        def noting(draft, *arguments, way=way, write=write):
            taken.extend([way] if "space" in draft.folder.parts else [])
            return write(draft, *arguments)

        monkeypatch.setattr(indexing, write.__name__, noting)
    return taken


@pytest.mark.parametrize("seed", range(3))
def test_random_edits_give_the_graph_of_a_fresh_build(seed, tmp_path, ways):
    project = Project(tmp_path, seed)
    for _ in range(5):
        for _ in range(4):
            project.step()
        assert not project.knowledge._generation().damage(thorough=True)
        assert_equals_a_fresh_build(tmp_path / "space")
    assert ways.count("patch") >= 12
    assert project.knowledge.stats().triples == len(open_store(project.knowledge._generation().store))


@pytest.mark.parametrize("seed", range(3))
def test_a_document_in_pieces_gives_the_graph_of_the_whole(seed, tmp_path, ways, monkeypatch, snapshot):
    monkeypatch.setattr(pieces, "FEWEST_PASSAGES", 1)
    project = Project(tmp_path, seed)
    for _ in range(6):
        for step in (project.changelog, project.changelog, project.record, project.changelog):
            step()
        assert_equals_a_fresh_build(tmp_path / "space")
    assert ways.count("patch") >= 20
    in_pieces = snapshot(project.knowledge)
    monkeypatch.undo()
    project.knowledge.rebuild(embed=False, rules_only=True)
    assert snapshot(project.knowledge) == in_pieces


def test_a_new_release_is_all_that_is_extracted_and_the_rest_moves_down(graph_of, monkeypatch):
    def notes(newest):
        entries = (
            "".join(f"- Remove `mill.sack_{n}` (#{n})\n" for n in range(r * 100, r * 100 + 100))
            for r in range(newest, 0, -1)
        )
        return {"NEWS.md": "".join(f"## 1.{newest - r}.0\n\n{text}\n" for r, text in enumerate(entries))}

    before = graph_of(notes(3), project="mill", rules_only=True).show("150")
    extract, read = pieces.pipeline.extract, []
    monkeypatch.setattr(
        pieces.pipeline, "extract", lambda d, *a, **k: read.extend(d.passages) or extract(d, *a, **k)
    )
    after = graph_of(notes(4), project="mill", rules_only=True).show("150")
    assert {passage.release for passage in read} == {"mill@v1.4.0"}
    assert (
        after.node.passages[0].line == after.edges[0].evidence[0].line == before.node.passages[0].line + 103
    )


def test_a_patch_reads_the_edited_source_alone_and_leaves_the_last_generation_whole(
    tmp_path, ways, monkeypatch
):
    project, read = Project(tmp_path, 0), []
    last = Generation.newest(Layout(tmp_path / "space"))
    extract = extracting.extract_pieces
    monkeypatch.setattr(
        extracting, "extract_pieces", lambda s, *rest: read.append(s.name) or extract(s, *rest)
    )
    for _ in range(3):
        project.document()
    assert all(name.startswith("notes-") for name in read)
    assert ways == ["whole"] + ["patch"] * 3
    assert not last.damage(thorough=True)


def test_a_second_owner_of_a_name_has_everything_resolved_again(tmp_path, graph_of, ways):
    graph_of({"a.md": "# 1.0.0\n\n- Grind finer (#1)\n"}, "space", project="acme/mill")
    knowledge = graph_of({"b.md": "# 1.0.0\n\n- Grind coarser (#1)\n"}, "space", project="other/mill")
    assert ways == ["whole", "whole"]
    assert {node.key for node in knowledge.list(types=["pull-request"]).nodes} == {
        "acme/mill#1",
        "other/mill#1",
    }


def test_a_second_name_of_a_release_reaches_the_sources_that_cite_it(tmp_path, graph_of, ways):
    options = {"project": "mill", "rules_only": True}
    graph_of(
        {"a.md": "# 3.8.0\n\n- Fix a regression in v3.7b1 that lost the bran (#1)\n"}, "space", **options
    )
    knowledge = graph_of({"b.md": "## 3.6.90 (3.7 beta1)\n\n- Grind coarser (#2)\n"}, "space", **options)
    assert (ways, [edge.object for edge in knowledge.edges().edges]) == (["whole", "patch"], ["mill@v3.6.90"])
    assert_equals_a_fresh_build(tmp_path / "space")


def test_a_wide_edit_is_written_whole(tmp_path, ways, monkeypatch):
    project = Project(tmp_path, 1)
    monkeypatch.setattr(building, "_is_small", lambda *_: False)
    project.document()
    assert ways == ["whole", "whole"]
    assert_equals_a_fresh_build(tmp_path / "space")


@pytest.mark.parametrize(
    "command", [executors._COMMAND, ("no-such-program",), (*executors._COMMAND[:1], "-V")]
)
def test_workers_change_nothing_even_if_they_fail(command, tmp_path, monkeypatch):
    project = Project(tmp_path, 2)
    project.merge()
    project.document()
    monkeypatch.setattr(extracting, "BATCH_CHARACTERS", 1)
    for name, value in {"FEWEST_BATCHES": 1, "_COMMAND": command, "cores": lambda: 2}.items():
        monkeypatch.setattr(executors, name, value)
    if command[-1].startswith("changegraph"):
        monkeypatch.setattr(extracting, "extract_pieces", None)
    assert_equals_a_fresh_build(tmp_path / "space")


def test_vectors_are_added_to_the_last_index(tmp_path, mill_folder, monkeypatch):
    knowledge, notes = KnowledgeBase(tmp_path / "space"), tmp_path / "notes.md"
    notes.write_text("# mill 9.0.0\n\n- Oil the axle (#901)\n- Paint the door (#902)\n")
    knowledge.ingest(mill_folder, notes)
    notes.write_text("# mill 9.0.0\n\n- Oil the axle (#901)\n- Chase the mice from the granary (#903)\n")
    with monkeypatch.context() as patched:
        patched.setattr(indexing, "write_vectors", None)
        assert knowledge.ingest(notes).stats.pending == 0
    hits = knowledge._generation().index.search("rodents")
    assert knowledge._generation().catalog.excerpts([hits[0].id])[hits[0].id].keys == ("mill#903",)
    assert_equals_a_fresh_build(tmp_path / "space")
