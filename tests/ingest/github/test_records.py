"""What releases, pull requests and issues become in the graph."""

import pytest

from changegraph.errors import UnknownKeyError
from changegraph.ingest.github.notes import release_key
from changegraph.ingest.github.templates import own_words
from changegraph.ingest.readers.projects import Identity

TEMPLATE = """<!-- Name the issue, as in: Fixes #999
     or say why there is none. -->
## Description
_Describe your flour._
The last sack was dropped. This was broken by #398.\r
Deprecate `mill.soak`; use `mill.rinse` instead.

Fixes #(issue)

### Checklist
- [x] I ran `make flour` before
  asking for a review
- [ ] Closes #998
- [x] Closes #55

```python
mill.rinse(sack)  # <!-- not #997
```
Signed-off-by: A Miller <miller@example.org>
cc @baker @carter
"""

BUMP = """Bumps quern from 1.0 to 1.1.
<details>
<summary>Release notes</summary>
<blockquote><ul><li>Reverts #61 and fixes #62</li></ul>
<details><summary>More</summary>Fixes #63</details>
</blockquote>
</details>

<details><summary>Why</summary>

Follow-up to #64.
</details>
"""

NOTES = """## What's Changed
### Bug fixes
* Keep the last sack, lost since #398 by @miller in https://forge.example/acme/mill/pull/415
### Features
* Add `mill.rinse` (#416)

## New Contributors
* @baker made their first contribution in https://forge.example/acme/mill/pull/417

**Full Changelog**: https://forge.example/acme/mill/compare/v2.9.0...v3.0.0
"""


def test_a_pull_request_has_its_fields_and_what_its_description_states(github, fetch, knowledge, edges):
    labels = ["type: bug", "module: rocm", "needs tests"]
    github.pull(415, "Keep the last `Sack`", TEMPLATE, labels=labels)
    github.issue(55, "A sack is missing")
    fetch()
    shown = knowledge.show(github.hash_of(415)[:8])
    node = shown.node
    assert (node.key, node.title, node.status, node.date) == (
        "mill#415",
        "Keep the last Sack",
        "merged",
        "2026-03-02",
    )
    assert (node.url, node.commits) == (f"{github.home}/pull/415", (github.hash_of(415),))
    assert (set(node.kinds), node.components) == ({"fix", "deprecation"}, ("component:mill:rocm",))
    assert edges() >= {
        ("mill#415", "fixes-regression-of", "mill#398"),
        ("mill#415", "closes", "mill#55"),
        ("mill#415", "targets-backend", "backend:rocm"),
        ("api:mill:mill.rinse", "supersedes", "api:mill:mill.soak"),
    }
    assert not any("#99" in target for _, _, target in edges())
    (cause,) = (edge.evidence[0] for edge in shown.edges if edge.object == "mill#398")
    assert (cause.source, cause.line, cause.quote) == (node.url, 7, "This was broken by #398.")
    assert not any(word in shown.evidence[0].quote for word in ("flour", "baker", "Signed", "(issue)"))
    assert knowledge.show("mill#398").node.url == f"{github.home}/pull/398"
    assert knowledge.explain(node.url, 7)[0].claims
    assert knowledge.validate().problems == ()


def test_no_address_is_stored(github, fetch, stored_bytes):
    github.pull(
        1, "Ask baker@example.org", "See core@1.2.0-rc.final, a@b.flip().\nBy <7+tidy[bot]@users.example.org>"
    )
    github.release("v1.0.0", "- Start the mill, thanks to carter@example.org")
    fetch()
    assert b"example.org" not in stored_bytes()
    assert b"core@1.2.0-rc.final, a@b.flip()" in stored_bytes()


def test_a_test_merge_is_not_its_commit(github, fetch, knowledge):
    github.pull(1, "Oil the wheel", state="open")
    github.pull(2, "Wax the wheel", "Deprecate `mill.oil`; use `mill.wax` instead.", state="closed")
    del github.pull(3, "Turn the wheel")["merge_commit_sha"]
    fetch()
    nodes = knowledge.list(types=["pull-request"]).nodes
    assert {(node.key, node.status, node.commits) for node in nodes} == {
        ("mill#1", "open", ()),
        ("mill#2", "closed", ()),
        ("mill#3", "merged", ()),
    }
    assert knowledge.edges(relations=["supersedes"]).total == 0


def test_a_deleted_account_and_an_empty_body_are_read(github, fetch, knowledge):
    github.pull(1, "Oil the wheel", None, user=None, labels=())["labels"] = None
    github.release("v1.0.0", None, name=None, author=None)
    assert fetch().warnings == ()
    assert knowledge.show("mill#1").evidence[0].quote == "Oil the wheel"
    assert knowledge.ask("None").results == ()
    assert knowledge.show("mill@v1.0.0").node.date == "2026-03-05"
    assert knowledge.sources()[0].releases == ()


def test_each_closing_keyword_closes_one_issue(github, fetch, edges):
    words = ["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "Resolved:"]
    for number, word in enumerate(words, start=1):
        github.pull(number, "Seal the sack", f"{word} #{number + 100}")
    github.pull(20, "Seal all sacks", "Resolves #120, resolves other/quern#7. See #121.")
    github.pull(21, "Paint it", "The fill is now #204060, under #ifdef DARK. Fixes #122.")
    fetch()
    expected = {(f"mill#{number}", "closes", f"mill#{number + 100}") for number in (*range(1, 10), 20)}
    expected |= {("mill#20", "closes", "quern#7"), ("mill#21", "closes", "mill#122")}
    assert {edge for edge in edges() if "#" in edge[2]} == expected | {("mill#20", "references", "mill#121")}


def test_a_line_end_parts_statements_unless_it_only_wraps_one(github, fetch, knowledge):
    wrapped = "The stones now turn the right way again, which mends the regression\nintroduced in\n#4."
    github.pull(
        20, "Turn back", f"fixes #1  \nreverts #2\nFixes {github.home}/issues/3\nSupersedes #5\n\n{wrapped}"
    )
    fetch()
    assert {(e.subject, e.relation, e.object, e.evidence[0].line) for e in knowledge.edges().edges} == {
        ("mill#20", "closes", "mill#1", 3),
        ("mill#20", "reverts", "mill#2", 4),
        ("mill#20", "closes", "mill#3", 5),
        ("mill#20", "supersedes", "mill#5", 6),
        ("mill#20", "fixes-regression-of", "mill#4", 8),
    }


def test_an_issue_only_refers_to_changes(github, fetch, knowledge, edges):
    body = "It is broken since #398. Please remove `mill.soak`. #399 reverts #398."
    github.issue(55, "The hopper jams at night", body, state="closed", labels=["bug"])
    fetch()
    node = knowledge.show("55").node
    assert (node.type, node.status, node.kinds) == ("issue", "closed", ())
    assert edges() == {("mill#55", "references", "mill#398"), ("mill#55", "references", "mill#399")}
    assert knowledge.ask("hopper jams at night").results[0].keys == ("mill#55",)


def test_a_number_in_a_title_is_only_cited(github, fetch, knowledge, edges):
    github.pull(415, "Keep the last sack")
    github.pull(420, 'Revert "Keep the last sack (#415)"', "Reverts acme/mill#415")
    github.pull(421, "1. # Keep the last sack (#415)")
    fetch()
    assert ("mill#420", "reverts", "mill#415") in edges()
    assert len(knowledge.show("415").node.passages) == 1


def test_another_project_s_notes_are_not_ours(github, fetch, edges):
    github.pull(70, "Bump quern from 1.0 to 1.1", BUMP)
    github.pull(
        71, "Sift", "Stack from [ghstack](https://forge.example) (oldest first):\n* #72\n* __->__ #71"
    )
    fetch()
    assert {edge for edge in edges() if "#" in edge[2]} == {("mill#70", "follows-up", "mill#64")}


def test_one_unreadable_description_does_not_stop_the_rest(github, fetch, knowledge):
    github.issue(1, "Too deep", "".join(f"{'  ' * depth}- down\n" for depth in range(60)))
    github.issue(2, "Odd \ud83d signs\x00", "\x1b[31mred\x1b[0m \udc00")
    (warning,) = fetch().warnings
    assert "issues/1" in warning
    assert [knowledge.show(number).node.title for number in "12"] == ["Too deep", "Odd signs"]


@pytest.mark.parametrize("piece", ["<!--", "`", "<details>", "@a ", "a@b.", "**", "- [x] ", "<summary>a/b ("])
def test_a_long_repetitive_line_is_read(piece):
    assert own_words(f"Kept\ncc {piece * 20_000}").startswith("Kept\n")


def test_release_notes_are_read_under_their_release(github, fetch, knowledge, edges):
    github.release("v3.0.0", NOTES)
    github.release("v3.1.0", "- Not out yet (#500)", draft=True, published_at=None)
    fetch()
    release, fix = knowledge.show("mill@v3.0.0").node, knowledge.show("415").node
    assert (release.date, release.url) == ("2026-03-05", f"{github.home}/releases/tag/v3.0.0")
    assert (fix.releases, fix.kinds, fix.status) == ((release.key,), ("fix",), "merged")
    assert (fix.passages[0].source, fix.passages[0].line) == (release.url, 3)
    assert ("mill#415", "fixes-regression-of", "mill#398") in edges()
    for absent in ("mill#417", "mill#500"):
        with pytest.raises(UnknownKeyError):
            knowledge.show(absent)


def test_headings_and_tags_of_other_shapes(github, fetch, knowledge):
    github.release("v2.0.0", "# Mill 2.0.0 Release Notes\n## CUDA 13.0\n- Sift (#1)\n## 1.9.0\n- Weigh (#2)")
    github.release("core@1.2.0", "## 1.2.0 (2020-01-01)\n- Pour (#3)\n# Features\n- Stir (#4)")
    github.release("harvest", "- Reap (#5)", name="Mill 2.1.0")
    github.release("nightly", "- Doze (#6)", day="2026-03-09")
    fetch()
    nodes = [knowledge.show(f"mill#{number}").node for number in range(1, 7)]
    assert [node.releases for node in nodes] == [
        ("mill@v2.0.0",),
        ("mill@v1.9.0",),
        ("mill/core@v1.2.0",),
        ("mill/core@v1.2.0",),
        ("mill@v2.1.0",),
        (),
    ]
    assert (nodes[2].date, nodes[5].date) == ("2026-03-05", "2026-03-09")


@pytest.mark.parametrize(
    ("tag", "key"),
    [
        ("1.2", "mill@v1.2"),
        ("v7", "mill@v7"),
        ("v0.22.0-pre.4", "mill@v0.22.0-pre.4"),
        ("mill-8_5_0", "mill@v8.5.0"),
        ("release/2.1.0", "mill@v2.1.0"),
        ("mill-sieve-v0.3.1", "mill/mill-sieve@v0.3.1"),
        ("@acme/core@1.0.0", "mill/core@v1.0.0"),
        ("build-4711", None),
    ],
)
def test_tags_name_releases(tag, key):
    assert release_key(tag, Identity("mill")) == key


def test_notes_at_github_s_limit_are_known_to_be_cut_off(github, fetch, knowledge):
    filler = "```\r\n" + "sack\r\n" * 30_000
    github.release("v2.0.0", ("- Sift (#1)\r\n\r\n" + filler)[:125_000])
    github.release("v2.1.0", "- Weigh (#2), and so on…")
    fetch()
    assert any("cut off" in note for note in knowledge.show("mill@v2.0.0").notes)
    assert not any("cut off" in note or "partial" in note for note in knowledge.show("mill@v2.1.0").notes)
    assert knowledge.sources()[0].releases == ("mill@v2.0.0", "mill@v2.1.0")
