import pytest

from changegraph.errors import InputError, UnknownKeyError


@pytest.fixture
def star(graph_of):
    """Thirty fixes on one card, of which the last repairs the first."""
    entries = [f"- Fix crash {number} on gfx942 (#{number})" for number in range(101, 130)]
    entries.append("- Fix a hang on gfx942, a regression from #101 (#130)")
    return graph_of({"CHANGELOG.md": "# mill changelog\n\n## 1.0.0\n\n" + "\n".join(entries)})


def keys_of(found):
    return [node.key for node in found.nodes]


def test_depth_counts_edges(mill):
    reached = [keys_of(mill.neighbourhood("418", depth=depth)) for depth in (0, 1, 2)]
    assert reached == [["mill#418"], ["mill#418", "mill#415"], ["mill#418", "mill#415", "mill#398"]]
    assert mill.neighbourhood("418").hidden == {"mill#415": 1}


def test_a_hub_ends_a_path_and_says_so(star):
    found = star.neighbourhood("130", depth=3, fan=10)
    assert [key for key in keys_of(found) if "#" in key] == ["mill#130", "mill#101"]
    assert found.hidden["hw:gfx942"] == 28
    assert "Left out 28" in found.notes[0]


def test_a_hub_at_the_start_is_capped(star):
    found = star.neighbourhood("gfx942", fan=10)
    assert (len(found.nodes), found.hidden["hw:gfx942"]) == (11, 20)
    assert {end for edge in found.edges for end in (edge.subject, edge.object)} == set(keys_of(found))


def test_the_limit_keeps_lineage_and_starves_no_key(star):
    assert keys_of(star.neighbourhood("130", limit=2)) == ["mill#130", "mill#101"]
    assert "mill#130" in keys_of(star.neighbourhood("gfx942", "101", limit=4))


def test_zero_lifts_the_bounds(star):
    found = star.neighbourhood("130", depth=5, limit=0, fan=0)
    assert (set(found.edges), found.hidden, found.notes) == (set(star.edges().edges), {}, ())


def test_a_card_reaches_what_names_its_class(mill):
    assert {"hw:a100", "hw:sm80", "mill#431"} <= set(keys_of(mill.neighbourhood("A100")))


def test_bad_input(mill):
    with pytest.raises(UnknownKeyError):
        mill.neighbourhood("415", "999")
    with pytest.raises(InputError):
        mill.neighbourhood()
