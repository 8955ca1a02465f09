"""Look-ups, symptoms, hops and silence, on mill's documents."""

import subprocess
import sys

import pytest

from changegraph import Filters, KnowledgeBase
from changegraph.errors import InputError, MissingExtraError


def shown(answer):
    return [result.keys[0] for result in answer.results]


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("415", "mill#415"),
        ("#415", "mill#415"),
        ("what did PR 415 do?", "mill#415"),
        ("https://github.com/example/mill/pull/415", "mill#415"),
        ("6f7a8b9", "mill#452"),
        ("mill.weigh_each_grain_sack", "mill#433"),
        ("weigh_each_grain_sack()", "mill#433"),
        ("crash of the feed queue", "mill#436"),
    ],
)
def test_what_is_spelt_out_ranks_first(mill, question, key):
    assert shown(mill.ask(question))[0] == key


def test_exact_look_ups_load_no_model(mill_folder):
    script = (
        "import sys; from changegraph import KnowledgeBase; knowledge = KnowledgeBase('.changegraph')\n"
        "for question in '#415', 'mill.soak', 'crash of the feed queue', 'fixes in 3.1':\n"
        "    assert knowledge.ask(question).results, question\n"
        "assert not {'onnxruntime', 'faiss', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=mill_folder, check=True)


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("the queue segfaults on my MI300", "mill#436"),
        ("a blank sheet comes out after the ledger", "mill#418"),
        ("weights in kilogarms have too many decimals", "mill#437"),
    ],
)
def test_a_symptom_in_other_words_finds_its_fix(mill, question, key):
    assert shown(mill.ask(question))[0] == key


@pytest.mark.parametrize(
    ("question", "key", "relation"),
    [
        ("what fixed the regression from grinding sacks in parallel?", "mill#452", "fixes-regression-of"),
        ("which PR caused the empty ledger page?", "mill#415", "fixes-regression-of"),
        ("what did #450 replace?", "mill#444", "supersedes"),
        ("which issue did #452 close?", "mill#451", "closes"),
        ("what GPU does the fused sieve kernel need?", "hw:sm80", "requires-hardware"),
        ("what do I call instead of the function for wetting grain?", "api:mill:mill.rinse", "supersedes"),
    ],
)
def test_a_hop_follows_the_edge_asked_for_and_shows_it(mill, question, key, relation):
    best = mill.ask(question).results[0]
    assert (best.keys[0], best.via[-1].relation) == (key, relation)
    assert best.via[-1].evidence


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("who yanked the oak paddles?", "mill#11"),
        ("the oak paddles got pulled, did they ever make it in again?", "mill#12"),
        ("which PR did #11 undo?", "mill#10"),
    ],
)
def test_the_wording_chooses_among_the_edges_of_one_change(graph_of, question, key):
    entries = [
        "Fit oak paddles to the wheel (#10)",
        "Revert #10 (#11)",
        "Reland #10 (#12)",
        "Paint the barn (#13)",
    ]
    notes = "# mill 1.0.0\n\n" + "".join(f"- {entry}\n" for entry in entries)
    assert shown(graph_of({"CHANGELOG.md": notes}).ask(question))[0] == key


def test_a_step_is_explained_by_its_features(mill):
    why = mill.ask("what did #450 replace?").results[0].why
    assert why[0] == "reached from mill#450"
    assert why[1].startswith("the asked edge +")


def test_an_edge_of_another_change_does_not_hide_that_none_is_recorded(graph_of):
    entries = ["Fit oak paddles to the wheel (#10)", "Grease the wheel (#11)", "Revert #11 (#12)"]
    notes = "# mill 1.0.0\n\n" + "".join(f"- {entry}\n" for entry in entries)
    answer = graph_of({"CHANGELOG.md": notes}).ask("which PR reverted the oak paddles of the wheel?")
    assert (shown(answer)[0], answer.answer) == ("mill#10", None)
    assert any(note.startswith("No `reverts` edge is recorded") for note in answer.notes)


def test_a_symptom_told_with_its_cause_puts_the_fix_first(graph_of):
    review = (
        "# mill review for May 2026\n\n"
        "#10 rebuilt the wheel, and since then the axle squeaks in the rain.\n\n"
        "## Repairs\n\n#11 fixes a regression from #10.\n"
    )
    assert shown(graph_of({"review.md": review}).ask("my axle squeaks when it rains"))[:2] == [
        "mill#11",
        "mill#10",
    ]


def test_a_hop_runs_through_a_shared_api(mill):
    answer = mill.ask("what did 3.3 do to the API that #390 introduced?")
    reached = next(result for result in answer.results if result.keys == ("mill#440",))
    assert [edge.relation for edge in reached.via] == ["introduces", "removes"]
    assert "mill#412" not in shown(answer)


def test_prose_leads_to_the_paragraph_after_it(graph_of):
    review = (
        "# mill review for May 2026\n\n#10 rebuilt the water wheel with oak paddles.\n\n"
        "A week on, the axle wanted grease, and got it in #11.\n\n## Other work\n\n#12 painted the barn.\n"
    )
    answer = graph_of({"review.md": review}).ask("what happened afterwards to the oak paddles of the wheel?")
    assert shown(answer) == ["mill#11", "mill#10"]


@pytest.mark.parametrize(
    ("question", "line"),
    [
        (
            "what replaced mill.soak?",
            "`mill.soak` was deprecated in mill 3.1.0 (2026-03-09), and removed in mill 3.3.0 (2026-05-04); "
            "use `mill.rinse`: “Remove mill.soak; use mill.rinse instead (#440)”",
        ),
        ("is #460 merged?", "mill#460 is still open."),
        ("#444", "mill#444 was closed without being merged; superseded by mill#450."),
        ("#398", "mill#398 was released in 3.0.0; a regression of it was fixed by mill#415."),
        ("#451", "mill#451 is an issue, fixed by mill#452."),
        ("what did #450 replace?", "mill#450 supersedes mill#444 (never merged)."),
        ("the queue segfaults on my MI300", None),
    ],
)
def test_the_direct_line_comes_from_the_graph(mill, question, line):
    assert mill.ask(question).answer == line


def test_a_passage_that_shares_one_word_does_not_pad_a_better_answer(graph_of):
    entries = ["Oil the hopper chute", "Paint the hopper", "Sweep the chute", "Mend the roof", "Bag the bran"]
    notes = "# mill 1.0.0\n\n" + "".join(f"- {entry} (#{n})\n" for n, entry in enumerate(entries, 1))
    knowledge = graph_of({"CHANGELOG.md": notes})
    assert shown(knowledge.ask("chute hopper")) == ["mill#1"]
    assert sorted(shown(knowledge.ask("hopper"))) == ["mill#1", "mill#2"]


def test_a_hit_carries_what_became_of_it(mill):
    best = mill.ask("splitting the ledger into pages").results[0]
    assert [edge.subject for edge in best.later] == ["mill#415"]


def test_a_passage_without_a_change_is_found(mill):
    assert "granary" in mill.ask("why are reviews slow in June?").results[0].evidence[0].quote


@pytest.mark.parametrize(
    ("question", "note"),
    [
        ("how do I renew a passport?", "hold no answer"),
        ("what replaced mill.thresh?", "No source mentions mill.thresh"),
        ("#999", "No source mentions #999"),
        ("can the ledger export to QuickBooks?", "No source mentions QuickBooks"),
        ("did the ledger get faster in 3.2?", "No notes for mill 3.2"),
    ],
)
def test_silence_says_why(mill, question, note):
    answer = mill.ask(question)
    assert (answer.results, answer.total, answer.answer) == ((), 0, None)
    assert any(note in text for text in answer.notes)


def test_near_misses_stand_outside_the_results(mill):
    assert "ledger" in mill.ask("can the ledger export to QuickBooks?").near[0].title


def test_an_answer_names_the_gaps(mill):
    notes = " ".join(mill.ask("empty ledger page").notes)
    assert "No notes for mill 3.2" in notes
    assert "known up to 2026-05" in notes


def test_options_are_never_relaxed(mill):
    assert shown(mill.ask("ledger pages", filters=Filters(releases=("3.0",)))) == ["mill#398"]
    assert not mill.ask("#415", filters=Filters(releases=("3.0",))).results


def test_without_vectors_keywords_answer_and_say_so(graph_of):
    notes = "# Changelog\n\n## 1.0\n\n- Fix a deadlock in the hopper (#1)\n"
    answer = graph_of({"CHANGELOG.md": notes}, project="mill").ask("hopper hangs")
    assert shown(answer) == ["mill#1"]
    assert any("keywords alone" in note for note in answer.notes)


def test_the_reading_and_the_ranks_are_explained(mill):
    answer = mill.ask("what fixed the regression from parallel grinding in mill?")
    assert {"project: mill", "follows: repair"} <= set(answer.reading)
    assert all(result.why for result in answer.results)


@pytest.mark.parametrize("question", ["", "  \n", "grain " * 2_000])
def test_an_unusable_question_is_refused(mill, question):
    with pytest.raises(InputError):
        mill.ask(question)


@pytest.mark.parametrize(
    "question",
    [
        "?",
        "_",
        "`_`",
        "`::`",
        "what",
        "not",
        "the of and",
        "section changes",
        '" OR NEAR(',
        "fixes on 2026-13-45",
        "changes on 31 February 2026",
        "changes before 0001-01-01",
        "fixes from 3.0 to",
        "mill 3.x",
        "9" * 5_000,
        "a." * 4_000,
        "a-" * 4_000,
        "mill.soak " * 900,
        "²³ 挽き臼 \x00 \ud800 ٤١٥",
    ],
    ids=lambda question: ascii(question[:20]),
)
def test_an_odd_question_is_borne(mill, question):
    assert mill.ask(question).reading


def test_reranking_names_its_extra(mill, monkeypatch):
    from changegraph.answers.finding import reranking

    reranking._reranker.cache_clear()
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(MissingExtraError):
        mill.ask("a blank sheet comes out after the ledger", rerank=True)


@pytest.mark.sentence_transformers
def test_reranking_shows_in_the_reasons(mill):
    pytest.importorskip("sentence_transformers")
    best = mill.ask("an empty page is printed after the ledger", rerank=True).results[0]
    assert best.keys == ("mill#418",)
    assert any(reason.startswith("reranker") for reason in best.why)


def test_a_name_gives_all_its_spellings_and_their_total(graph_of):
    entries = [f"- Let `sort_by_weight` take sack {number} (#{number})" for number in range(1, 13)]
    notes = "\n".join(["# Changelog\n\n## 1.0\n", *entries, "- Make sort-by-weight stable (#13)"])
    knowledge = graph_of({"CHANGELOG.md": notes}, project="mill")
    assert "Showing 10 of 13." in knowledge.ask("sort_by_weight").notes
    assert shown(knowledge.ask("sort_by_weight", limit=0))[-1] == "mill#13"


def test_the_total_ignores_the_limit(mill):
    one, every = (mill.ask("ledger pages", limit=limit) for limit in (1, 0))
    assert one.total == every.total == len(every.results) > 1
    assert f"Showing 1 of {every.total}." in one.notes


PLAIN = """# mill changelog

## 1.1.0 - 2026-02-01

- Fix an io error in the hopper (#1)
- Duplicated labels in the weigh marker (#2)
- Document `mill.mark.weigh` (#3)
- Ovens no longer hang in the cooling queue (#4)

## 1.0.0 - 2026-01-01

- Read the settings file before the order of sacks is fixed (#5)
"""


@pytest.fixture
def two_projects(graph_of):
    graph_of({"mill.md": PLAIN}, project="mill", rules_only=True)
    return graph_of(
        {"ovens.md": "# Changelog\n\n## 5.0\n\n- Bake rye (#1)\n"}, project="ovens", rules_only=True
    )


def test_a_stem_is_not_the_name(two_projects):
    answer = two_projects.ask("iOS bug fixes")
    assert not answer.results
    assert "No source mentions iOS." in answer.notes


def test_a_list_on_a_name_leaves_out_what_has_only_its_stem(graph_of):
    knowledge = graph_of(
        {"mill.md": PLAIN + "- Fix the gauge on iOS (#6)\n"}, project="mill", rules_only=True
    )
    assert shown(knowledge.ask("iOS bug fixes")) == ["mill#6"]


def test_a_pasted_text_is_found_though_it_reads_as_a_question_with_no_answer(graph_of):
    entry = "- Warn with 'when was mill.soak removed' in the quiz (#6)\n"
    knowledge = graph_of({"mill.md": PLAIN + entry}, project="mill", rules_only=True)
    assert shown(knowledge.ask("when was mill.soak removed"))[0] == "mill#6"


@pytest.mark.parametrize("question", ["OverflowError: duplicated labels", "Expose duplicated labels"])
def test_neither_an_exception_nor_an_opening_verb_is_a_missing_name(two_projects, question):
    answer = two_projects.ask(question)
    assert "mill#2" in shown(answer)
    assert not any("No source mentions" in note for note in answer.notes)


def test_a_reading_does_not_hide_the_answer(two_projects):
    assert shown(two_projects.ask("Duplicated labels in mill.mark.weigh"))[0] == "mill#2"
    assert shown(two_projects.ask("my ovens hang in the cooling queue"))[0] == "mill#4"
    assert shown(two_projects.ask("mill 1.1 changes the order of sacks and the settings file"))[0] == "mill#5"
    assert not two_projects.ask("is there an io error in the hopper in ovens 5.0?").results


def test_a_relation_that_no_source_states_is_said_to_be_missing(two_projects):
    answer = two_projects.ask("what was benchmarked on H100?")
    assert not answer.results
    assert "No source says that a change was measured on hw:h100." in answer.notes


def test_the_reasons_name_the_features_that_decided(mill):
    best = mill.ask("a blank sheet comes out after the ledger").results[0]
    assert best.why[0].startswith("meaning")


def test_the_release_in_a_symptom_favours_the_fix_that_came_soon_after(graph_of):
    parts = {"9.0.0": "rye", "8.0.1": "oats", "8.0.0": "", "5.4.0": "barley"}
    notes = "".join(
        f"## {version}\n\n- {f'Fix the hopper jamming on {grain}' if grain else 'Paint the barn'}\n\n"
        for version, grain in parts.items()
    )
    knowledge = graph_of({"CHANGELOG.md": f"# Changelog\n\n{notes}"}, project="mill", rules_only=True)
    assert "oats" in knowledge.ask("my hopper jams since upgrading to mill 8").results[0].title


def test_a_short_phrase_is_found_however_common_its_words(graph_of):
    entries = [f"- {verb} sack {n} by the door" for n in range(150) for verb in ("Open", "Move")]
    notes = "\n".join(["# Changelog\n\n## 1.0\n", *entries, "- Keep an open door"])
    knowledge = graph_of({"CHANGELOG.md": notes}, project="mill", rules_only=True)
    assert knowledge.ask("open door").results[0].title == "Keep an open door"


@pytest.mark.sentence_transformers
def test_silence_holds_with_a_model_whose_cosines_are_all_high(own_mill):
    pytest.importorskip("sentence_transformers")
    knowledge = KnowledgeBase(own_mill / ".changegraph")
    knowledge.rebuild(model="intfloat/e5-small-v2")
    assert not knowledge.ask("how do I renew a passport?").results
    assert shown(knowledge.ask("an empty page is printed after the ledger"))[0] == "mill#418"
