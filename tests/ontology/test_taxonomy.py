import platform
import shutil
import subprocess

import pytest

from changegraph.errors import SourceError
from changegraph.ontology.sources import Source
from changegraph.ontology.taxonomy import Taxonomy
from changegraph.ontology.vocabulary import NodeType


@pytest.fixture(scope="module")
def taxonomy():
    return Taxonomy.load()


def found(taxonomy, text):
    """Each match as `words=key`, with a question mark where it needs context."""
    return [
        f"{text[start:end]}={concept.key}{'?' * concept.ambiguous}"
        for start, end, concept in taxonomy.scan(text)
    ]


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("H100s", "hw:h100"),
        ("NVIDIA L4", "hw:l4"),
        ("NVIDIA GeForce RTX 4090", "hw:rtx4090"),
        ("RTX4070 Ti", "hw:rtx4070ti"),
        ("AMD Instinct MI300X", "hw:mi300x"),
        ("sm_90a", "hw:sm90"),
        ("SM 8.6", "hw:sm86"),
        ("compute_75", "hw:sm75"),
        ("compute capability 8.9", "hw:sm89"),
        ("SM10.x", "hw:sm10x"),
        ("sm_130", "hw:sm130"),
        ("gfx90a", "hw:gfx90a"),
        ("gfx11xx", "hw:gfx11"),
        ("gfx1300", "hw:gfx1300"),
        ("RDNA3.5", "hw:rdna3.5"),
        ("CDNA 7", "hw:cdna7"),
        ("Intel Arc B580", "hw:arc-b580"),
        ("Apple M12", "hw:m12"),
        ("Radeon RX 580", "hw:rx580"),
        ("RX 7900 XTX", "hw:rx7900xtx"),
        ("M3 Max", "hw:m3"),
        ("aarch64", "hw:arm64"),
        ("AVX_512", "hw:avx512"),
        ("AVX512-VNNI", "hw:avx512-vnni"),
        ("ICELAKE", "hw:ice-lake"),
        ("CortexA725", "hw:cortex-a725"),
        ("NeoverseN3", "hw:neoverse-n3"),
        ("Ryzen 9 7950X3D", "hw:ryzen-7950x3d"),
        ("POWER12", "hw:power12"),
        ("TPU v5e", "hw:tpu-v5e"),
        ("RTX A2000", "hw:rtxa2000"),
        ("RTX 4070 Ti SUPER", "hw:rtx4070ti"),
        ("RX 6600", "hw:rx6600"),
        ("sm_101", "hw:sm110"),
        ("compute capability 10.1", "hw:sm110"),
        (".NET", "platform:dotnet"),
        (".NET Framework", "platform:dotnet-framework"),
        ("tvOS", "platform:tvos"),
        ("tch", "backend:libtorch"),
        ("Windows", "platform:windows"),
    ],
)
def test_a_spelling_is_one_certain_match(taxonomy, name, key):
    assert found(taxonomy, f"Grinds faster (on {name}).") == [f"{name}={key}"]
    assert taxonomy.lookup(name).key == key
    assert taxonomy.concept(key).key == key


@pytest.mark.parametrize(
    "word", ["L4", "M1", "Ada", "arm", "power", "Flex", "windows", "metal", "a10", "hopper"]
)
def test_everyday_words_need_context(taxonomy, word):
    matches = taxonomy.scan(f"the {word} thing")
    assert matches
    assert all(match.concept.ambiguous for match in matches)


@pytest.mark.parametrize(
    "text",
    [
        "a 100 ms wait",
        "USE_CUDA",
        "_cuda",
        "barracuda",
        "sm90_gemm",
        "the SM4 cipher",
        "SM 6.6 shaders",
        "H1000",
        "net income at example.net",
    ],
)
def test_look_alikes_are_no_names(taxonomy, text):
    assert found(taxonomy, text) == []


def test_one_span_can_have_several_meanings(taxonomy):
    assert found(taxonomy, "İİ CUDA12.8, AMD GPUs") == [
        "CUDA=backend:cuda",
        "CUDA=platform:cuda",
        "AMD GPUs=hw:amd-gpu",
        "AMD GPUs=backend:rocm",
    ]


def test_a_brand_settles_only_its_own_products(taxonomy):
    assert found(taxonomy, "NVIDIA M1") == ["NVIDIA=hw:nvidia", "M1=hw:m1?"]


def test_long_hostile_lines_are_scanned(taxonomy):
    assert len(taxonomy.scan("NVIDIA " * 5000 + "sm" + "9" * 50_000 + " " + "rtx " * 5000)) == 5000


def test_every_concept_is_found_by_its_label_and_its_aliases(taxonomy):
    for concept in taxonomy.concepts():
        assert concept.key in [m.concept.key for m in taxonomy.scan(concept.label)], concept.label
        assert {taxonomy.concept(alias).key for alias in concept.aliases} <= {concept.key}
        assert all(taxonomy.concept(key) for key in (*concept.broader, *concept.supports, *concept.backends))


def test_lookup_by_type(taxonomy):
    assert taxonomy.lookup("apple gpu").key == "hw:apple-silicon"
    assert taxonomy.lookup("cuda").key == "backend:cuda"
    assert taxonomy.lookup("cuda", NodeType.PLATFORM).key == "platform:cuda"
    assert taxonomy.lookup("gfx1300", NodeType.BACKEND).key == "backend:rocm"
    assert taxonomy.lookup("cuda", NodeType.HARDWARE) is None
    assert taxonomy.lookup("millstone") is None
    assert taxonomy.lookup("") is None


def test_families(taxonomy):
    assert taxonomy.ancestors("hw:h100") == {"hw:sm90", "hw:hopper", "hw:nvidia"}
    assert taxonomy.ancestors("hw:gfx1300") == {"hw:gfx13", "hw:amd-gpu", "hw:amd"}
    assert {"hw:sm90", "hw:h200"} < taxonomy.descendants("hw:hopper")
    assert taxonomy.descendants("hw:millstone") == set()


@pytest.mark.parametrize(
    ("card", "required", "bound", "expected"),
    [
        ("h100", "sm80", ">=", True),
        ("h100", "sm80", None, False),
        ("h100", "a100", ">=", True),
        ("rtx4090", "sm80", None, True),
        ("a100", "sm86", None, False),
        ("b300", "sm_100f", None, True),
        ("thor", "sm_101", None, True),
        ("rtxa2000", "sm80", ">=", True),
        ("rx7700xt", "rdna3", None, True),
        ("h100", "hopper", None, True),
        ("hopper", "sm_90", None, True),
        ("a100", "hopper", ">=", False),
        ("a100", "sm86", ">=", False),
        ("ampere", "sm86", ">=", False),
        ("b200", "sm10x", None, True),
        ("sm107", "sm10x", None, True),
        ("sm130", "hopper", ">=", True),
        ("rubin", "sm90", ">=", True),
        ("nvidia", "sm80", ">=", False),
        ("mi300", "gfx942", None, True),
        ("mi300x", "gfx90a", ">=", True),
        ("mi300x", "sm80", ">=", False),
        ("gfx1100", "gfx942", ">=", False),
        ("m3", "m2", ">=", True),
        ("m1", "arm64", None, True),
        ("zen4", "avx2", None, True),
        ("haswell", "avx512", ">=", False),
        ("graviton4", "sve", None, True),
        ("millstone", "sm80", ">=", False),
    ],
)
def test_meets(taxonomy, card, required, bound, expected):
    assert taxonomy.meets(f"hw:{card}", f"hw:{required}", bound) is expected


def test_users_extend_it_without_declaring_prefixes():
    text = """
        hw:quern skos:prefLabel "Quern" ; cg:brand "Quern" ; cg:impliesBackend backend:grist .
        hw:q7 skos:broader hw:quern ; cg:series "quern" ; cg:rank 7 .
        hw:q9 skos:broader hw:quern ; cg:series "quern" ; cg:rank 9 .
        backend:grist a skos:Concept .
        hw:h100 skos:altLabel "big green card" .
        hw:h900 skos:broader hw:sm130 .
    """
    taxonomy = Taxonomy.load([Source("mill.ttl", text)])
    assert found(taxonomy, "Quern Q9, big green card") == ["Quern Q9=hw:q9", "big green card=hw:h100"]
    assert taxonomy.concept("hw:q9").backends == ("backend:grist",)
    assert taxonomy.meets("hw:q9", "hw:q7", ">=")
    assert taxonomy.meets("hw:h900", "hw:sm90", ">=")


@pytest.mark.parametrize(
    ("statement", "complaint"),
    [
        ('hw:q1 skos:prefLabel "Q" "R" .', "not valid Turtle"),
        ('mill:q1 skos:prefLabel "Q" .', "not valid Turtle"),
        ("hw:q1 skos:broader hw:hoper .", "hw:hoper is not defined"),
        ("hw:q1 skos:broader backend:cuda .", "cannot point at"),
        ("hw:nvidia skos:broader hw:h100 .", "circle"),
        ('hw:q1 cg:rank "high" .', "Give a number"),
        ("hw:q1 cg:rnak 3 .", "no property"),
        ('hw:q1 skos:altLabel "" .', "empty"),
        ('<https://example.org/q1> skos:prefLabel "Q" .', "cannot name a concept"),
    ],
)
def test_a_bad_extension_names_its_line(statement, complaint):
    with pytest.raises(SourceError, match=f"^mill.ttl:3: .*{complaint}"):
        Taxonomy.load([Source("mill.ttl", f"# Our cards\n\n{statement}\n")])


CORES = {
    **{
        name: name.replace("-", "")
        for name in ("nehalem", "sandy-bridge", "ivy-bridge", "haswell", "skylake")
    },
    **{
        name: name.replace("-", "")
        for name in ("cascade-lake", "tiger-lake", "alder-lake", "sapphire-rapids")
    },
    **{"skylake-x": "skylake-avx512", "ice-lake": "icelake-server", "zen1": "znver1", "piledriver": "bdver2"},
}
MACROS = {"fma3": "FMA", "aes-ni": "AES", "sha-ni": "SHA", "amx": "AMX_TILE", "avx512": "AVX512F"}


@pytest.mark.skipif(not shutil.which("gcc") or platform.machine() != "x86_64", reason="needs gcc for x86")
@pytest.mark.parametrize("core", CORES)
def test_a_core_has_the_extensions_that_gcc_gives_it(taxonomy, core):
    defined = subprocess.check_output(["gcc", f"-march={CORES[core]}", "-dM", "-E", "-"], input="", text=True)
    names = {key[3:] for key in taxonomy.descendants("hw:avx512")} | {
        *MACROS,
        "avx2",
        "avx-vnni",
        "f16c",
        "bmi2",
    }
    assert {name for name in names if taxonomy.meets(f"hw:{core}", f"hw:{name}")} == {
        name for name in names if f" __{MACROS.get(name, name.upper().replace('-', ''))}__ " in defined
    }


def test_what_a_card_cannot_run(graph_of):
    notes = (
        "## 1.1.0\n\n- Add tiles. Requires compute capability 8.0 (#1)\n- Add masks. Requires sm_100a (#2)\n"
        "- Fix a crash on sm_80 (#3)\n"
    )
    knowledge = graph_of({"CHANGELOG.md": notes}, rules_only=True, project="mill")

    def cannot_run(card):
        return {result.keys[0] for result in knowledge.ask(f"what is unsupported on {card}?").results}

    assert cannot_run("RTX 2080") == {"mill#1", "mill#2"}
    assert cannot_run("RTX 4090") == cannot_run("H100") == cannot_run("B300") == {"mill#2"}
    assert cannot_run("RTX 7090") == set()
    assert {edge.subject for edge in knowledge.show("RTX 4090").edges} == {"mill#1"}
    for told in (
        knowledge.show("RTX 7090"),
        knowledge.ask("what is unsupported on RTX 7090?"),
        knowledge.upgrade("mill", "1.0.0", "1.1.0", hardware=["RTX 7090"]),
    ):
        assert "unknown card" in " ".join(told.notes)
