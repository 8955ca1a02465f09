"""What counts as a name, and what only looks like one."""

import pytest

from changegraph.ingest.extraction import explain


@pytest.fixture
def named(read, taxonomy):
    def keys(text):
        (found,) = explain(read(text), taxonomy, None, 1)
        return [mention.meaning.removeprefix("api:mill:") for mention in found.mentions]

    return keys


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("See #12, PR 13, GH-14 and pull request #15.", "mill#12 mill#13 mill#14 mill#15"),
        ("See PRs 12/13 and issues 14 and 15.", "mill#12 mill#13 mill#14 mill#15"),
        ("See acme/mill#12, other/kiln#13 and kiln#14.", "mill#12 other/kiln#13 kiln#14"),
        ("See https://github.com/other/kiln/issues/12 today.", "other/kiln#12"),
        ("See 1a2b3c4d and commit 1234567, not 7654321 or defaced.", "mill@1a2b3c4d mill@1234567"),
        ("The fill is now #204060, under #ifdef DARK, as https://example.org/style#12-contrast advises.", ""),
        ("Bad value in argument #2, in C#7 and in PKCS#11.", ""),
        ("Seen in 2.9, in mill-2.8 and in mill 2.7, with kiln 1.3.", "mill@v2.9 mill@v2.8 mill@v2.7"),
        ("It went from 8.6 to 2.2 ms.", ""),
        ("See `Grid<T>::fill` and `Grid::operator[]`.", "Grid<T>::fill Grid::operator[]"),
        (
            "See mill.grind(), fill_all, GrainSack, MILL_HOME and --dry-run.",
            "mill.grind fill_all GrainSack MILL_HOME --dry-run",
        ),
        ("See `with mill.open(x):`, `-n/--dry-run` and `depth=2`.", "mill.open --dry-run depth"),
        ("See src/grain_sack.rs, `setup.py`, `None`, e.g. GitHub, and `a + b`.", ""),
        (
            "The `depth` option of `mill.grind` stays; set `depth` twice.",
            "mill.grind.depth mill.grind mill.grind.depth",
        ),
        (
            "See `Grid`::`fill`, Grid::`clear`, `Grid`.`size` and `Sack`.Then go.",
            "Grid::fill Grid::clear Grid.size Sack",
        ),
        ("The `a1` and `b1` options of `grind` stay.", "grind.a1 grind.b1 grind"),
        ("See the option `depth` of `grind` and `sift`.", "grind.depth sift.depth grind sift"),
        ("Set the `pace` option instead of the old `depth`.", "pace depth"),
        ("The `a1` option of `grind` and `b1` option of `sift`.", "grind.a1 grind sift.b1 sift"),
        ("On Blackwell SM120 and `gfx942`.", "hw:sm120 hw:gfx942"),
        ("Ada wrote this with her arm in a sling.", ""),
        ("Keep the sack in an Arc.", ""),
        ("It fails for Apple clang.", "platform:clang"),
        ("Log the GPU power draw for SSE clients.", ""),
        ("A hang on Arc, and another in L4.", "hw:arc hw:l4"),
        ("Install nvidia-smi first.", ""),
    ],
)
def test_names(text, keys, named):
    assert named(text) == keys.split()


def test_only_the_real_number_is_closed(extracted, spell):
    extraction = extracted(
        "- The fill is now #204060, under #ifdef DARK, "
        "as https://example.org/style#12-contrast advises. Fixes #55."
    )
    assert [spell(claim, extraction) for claim in extraction.claims] == ["entry closes #55"]
