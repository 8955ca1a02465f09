def sections(overview):
    return {section.title: [result.keys[0] for result in section.results] for section in overview.sections}


def test_an_api_has_its_timeline_replacement_code_and_gaps(mill):
    overview = mill.show("mill.soak")
    assert sections(overview) == {
        "Replaced by": ["api:mill:mill.rinse"],
        "Timeline": ["mill#390", "mill#412", "mill#440"],
    }
    assert [sample.text.strip() for sample in overview.code] == ["mill.soak(grain)", "mill.rinse(grain)"]
    assert "No notes for mill 3.2." in overview.notes


def test_an_api_is_found_under_its_initials(mill):
    assert sections(mill.show("weigh_each_grain_sack"))["Named in words or by its initials"] == ["mill#437"]


def test_a_card_tells_needing_from_benchmarking(mill):
    overview = mill.show("H100")
    assert sections(overview) == {
        "Needs it, or a class that it meets": ["mill#431"],
        "Only benchmarked on it": ["mill#450"],
    }
    needs = {(edge.object, edge.bound) for edge in overview.sections[0].results[0].via}
    assert needs == {("hw:sm80", ">="), ("platform:cuda", ">=12.4")}


def test_a_card_below_the_bound_needs_nothing(mill):
    assert sections(mill.show("V100")) == {}


def test_a_release_is_summed_up_by_kind_with_its_later_fixes(mill):
    assert sections(mill.show("3.0")) == {
        "Features": ["mill#390", "mill#398"],
        "Fixed or reverted afterwards": ["mill#415"],
    }


def test_an_open_pull_request_is_not_shown_as_shipped(mill):
    assert "it has not shipped" in mill.show("460").notes[0]


def test_a_card_and_a_component_name_the_gaps_in_the_sources(mill):
    assert "No notes for mill 3.2." in mill.show("h100").notes
    assert "No notes for mill 3.2." in mill.show("grinder").notes


def test_a_project_shows_what_is_unfinished(mill):
    sections = {section.title: section.results for section in mill.show("mill").sections}
    assert [result.keys for result in sections["Still open"]] == [("mill#460",)]


def test_an_empty_release_says_so(graph_of):
    knowledge = graph_of({"a.md": "## mill 1.0.1\n\n## mill 1.0.0\n\n- Grind rye (#1)\n"})
    assert "The notes for mill@v1.0.1 list no change." in knowledge.show("1.0.1").notes
