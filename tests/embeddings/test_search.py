import pytest

from changegraph.embeddings.keywords import KEYWORDS_FILE, patch_keywords
from changegraph.embeddings.search import SearchIndex
from changegraph.embeddings.vectors import VECTORS_FILE, Embedding, write_vectors
from changegraph.errors import WorkspaceError


@pytest.fixture
def folder(tmp_path, excerpts, write_keywords):
    folder = tmp_path / "Zoë? #1"
    folder.mkdir()
    write_keywords(folder, excerpts)
    write_vectors(folder, excerpts, None, tmp_path / "cache.sqlite", Embedding())
    return folder


def test_meaning_finds_what_shares_no_word(folder, excerpts):
    best = SearchIndex(folder).search("lower RAM consumption")[0]
    assert (best.id, best.keyword) == (excerpts[2][0], 0)


@pytest.mark.parametrize("text", ["soak_all", "soaking", "grid filler", "GRIDFILLER", "13"])
def test_keywords_find_identifiers_whole_and_in_parts(folder, excerpts, no_model, text):
    index = SearchIndex(folder)
    assert [hit.id for hit in index.search(text, dense=False)] == [excerpts[1][0]]
    assert index.note is None


def test_fewer_passages_than_results(folder):
    assert len({hit.id for hit in SearchIndex(folder).search("grain", 6)}) == 4


def test_a_search_keeps_to_the_allowed_excerpts(folder, excerpts):
    index = SearchIndex(folder)
    assert [hit.id for hit in index.search("deadlock", among={excerpts[3][0]})] == [excerpts[3][0]]
    assert index.search("deadlock", among=set()) == []


@pytest.mark.parametrize("text", ['deadlock" OR "', "deadlock NEAR(*", "body: deadlock -\x00", "^deadlock'"])
def test_query_syntax_is_plain_text(folder, excerpts, text):
    assert SearchIndex(folder).search(text, dense=False)[0].id == excerpts[0][0]


def test_without_a_model_keywords_answer_and_say_so(folder, excerpts, no_model):
    index = SearchIndex(folder)
    assert index.search("deadlocks")[0].id == excerpts[0][0]
    assert "keywords alone" in index.note


def test_an_empty_index_finds_nothing(tmp_path, write_keywords):
    write_keywords(tmp_path, [])
    write_vectors(tmp_path, [], None, tmp_path / "cache.sqlite")
    assert SearchIndex(tmp_path).search("grain") == []


@pytest.mark.parametrize("name", [KEYWORDS_FILE, VECTORS_FILE])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_index_names_the_remedy(folder, name, kept):
    content = (folder / name).read_bytes()
    (folder / name).write_bytes(content[: int(len(content) * kept)])
    with pytest.raises(WorkspaceError, match="changegraph rebuild"):
        SearchIndex(folder).search("deadlock")


def test_an_updated_index_equals_a_fresh_one(tmp_path, excerpts, excerpt, write_keywords):
    later = [*excerpts[1:], (5, excerpt("Fix a second deadlock in the grain lift"))]
    for name, indexed in (("updated", excerpts), ("fresh", later)):
        (tmp_path / name).mkdir()
        write_keywords(tmp_path / name, indexed)
    patch_keywords(tmp_path / "updated", [excerpts[0][0]], later[-1:])
    answers = [SearchIndex(tmp_path / name).search("grain deadlock hopper") for name in ("updated", "fresh")]
    assert answers[0] == answers[1]
    assert answers[0][0].id == 5
