"""Hardware names that follow a pattern, so that `sm_130` is understood before anyone lists it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from changegraph.ontology.taxonomy_concepts import Concept, TermMatch
from changegraph.ontology.vocabulary import NodeType

CAPABILITY_SERIES = "compute-capability"


class _Model(NamedTuple):
    """A product line: `prefix` and the model's name make the key, `label` and that name the label."""

    pattern: str
    prefix: str
    label: str
    broader: str
    series: str | None = None  # for lines whose model is a generation number


_EDITION = r"(?: super| laptop(?: gpu)?| mobile)?"  # the same architecture
_MODELS = (
    _Model(r"rtx[ _-]?(?P<model>a?\d{4}(?:[ _-]?ti)?)" + _EDITION, "rtx", "RTX ", "hw:nvidia"),
    _Model(r"gtx[ _-]?(?P<model>\d{3,4}(?:[ _-]?ti)?)" + _EDITION, "gtx", "GTX ", "hw:nvidia"),
    _Model(r"mi-?(?P<model>\d{3}[ax]?)", "mi", "MI", "hw:instinct"),
    _Model(
        r"(?:radeon rx ?|rx (?=\d{4} ?(?:xt|gre)))(?P<model>\d{3,4}(?: ?xtx?| ?gre)?)",
        "rx",
        "Radeon RX ",
        "hw:radeon",
    ),
    _Model(r"cdna[ _-]?(?P<model>\d)", "cdna", "CDNA", "hw:cdna", "cdna"),
    _Model(r"rdna[ _-]?(?P<model>\d)", "rdna", "RDNA", "hw:rdna", "rdna"),
    _Model(r"zen ?(?P<model>\d)", "zen", "Zen ", "hw:zen", "zen"),
    _Model(r"ryzen[ -](?:[3579] )?(?P<model>\d{4}(?:x3d|[a-z]{0,2}))", "ryzen-", "Ryzen ", "hw:ryzen"),
    _Model(r"epyc[ -](?P<model>\d[\da-z]\d\d[a-z]?)", "epyc-", "EPYC ", "hw:epyc"),
    _Model(r"arc[ -](?P<model>[a-c]\d{3})", "arc-", "Arc ", "hw:arc"),
    _Model(r"apple[ _-]?m(?P<model>1?\d)", "m", "Apple M", "hw:apple-silicon", "apple-m"),
    _Model(r"cortex[ _-]?(?P<model>[amrx]\d{1,3})", "cortex-", "Cortex-", "hw:arm"),
    _Model(r"neoverse[ _-]?(?P<model>[env]\d)", "neoverse-", "Neoverse ", "hw:neoverse"),
    _Model(r"graviton[ -]?(?P<model>\d)", "graviton", "Graviton", "hw:graviton", "graviton"),
    _Model(r"power(?P<model>[4-9]|1\d)", "power", "POWER", "hw:power", "power"),
    _Model(r"tpu[ _-]?v(?P<model>\d[eipx]?)", "tpu-v", "TPU v", "hw:tpu"),
)
# "SM2" to "SM4" are ciphers and "SM 6.0" is a shader model, so a bare capability has its limits.
_CAPABILITY = (
    r"(?:sm[_-]?|compute_|sm (?=(?:[7-9]|1\d)(?:\.|[\dx]\b)))(?P<major>1\d|[2-9])\.?(?P<minor>[\dx])[af]?",
    r"(?:compute|cuda)[ -]capabilit(?:y|ies)(?: of)?[ -]?(?:(?:>=|≥) ?)?"
    r"(?P<major>[1-9]\d?)\.(?P<minor>[\dx])[af]?",
)
_RENUMBERED = {("10", "1"): ("11", "0")}  # Thor, in CUDA 13
_GFX = r"gfx[_-]?(?P<major>1\d|[6-9])(?P<rest>\d[\da-cx]|xx|x|)"

_CAPABILITIES = tuple(re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in _CAPABILITY)
_GFX_TARGET = re.compile(_GFX, re.IGNORECASE | re.ASCII)
_PRODUCTS = tuple((re.compile(model.pattern, re.IGNORECASE | re.ASCII), model) for model in _MODELS)
_ANY_FORM = re.compile(
    "(?:{})(?!\\w)".format(
        re.sub(r"\?P<\w+>", "?:", "|".join([*_CAPABILITY, _GFX, *(model.pattern for model in _MODELS)]))
    ),
    re.IGNORECASE | re.ASCII,
)
# The letters that each form starts with. The scanner tries the forms only at such a word.
OPENINGS = frozenset(
    {
        "sm",
        "compute",
        "cuda",
        "gfx",
        "rtx",
        "rtxa",
        "gtx",
        "mi",
        "radeon",
        "rx",
        "cdna",
        "rdna",
        "zen",
        "ryzen",
    }
    | {"epyc", "arc", "apple", "applem", "cortex", "cortexa", "cortexm", "cortexr", "cortexx", "neoverse"}
    | {"neoversee", "neoversen", "neoversev", "graviton", "power", "tpu", "tpuv"}
)


def form_at(text: str, start: int) -> TermMatch | None:
    match = _ANY_FORM.match(text, start)
    concept = match and read_form(match[0])
    return TermMatch(start, match.end(), concept) if match and concept else None


def read_form(name: str) -> Concept | None:
    """What the name alone tells.

    >>> read_form("compute capability 8.9").key, read_form("SM10.x").key, read_form("sm_90a").key
    ('hw:sm89', 'hw:sm10x', 'hw:sm90')
    """
    return next(_readings(name), None)


def read_key(key: str) -> Concept | None:
    """Like `read_form`, for a key, which may lack the words that a text needs: `hw:m9` is "Apple M9"."""
    prefix, _, name = key.partition(":")
    if prefix != "hw":
        return None
    labels = [m.label + name.removeprefix(m.prefix) for m in _MODELS if name.startswith(m.prefix)]
    return next((concept for text in (name, *labels) for concept in _readings(text)), None)


def _readings(name: str) -> Iterator[Concept]:
    for pattern in _CAPABILITIES:
        if match := pattern.fullmatch(name):
            yield _capability(match["major"], match["minor"].lower())
    if match := _GFX_TARGET.fullmatch(name):
        yield _gfx_target(int(match["major"]), match["rest"].lower())
    for pattern, model in _PRODUCTS:
        if match := pattern.fullmatch(name):
            yield _product(model, match["model"])


def _capability(major: str, minor: str) -> Concept:
    major, minor = _RENUMBERED.get((major, minor), (major, minor))
    is_family = minor == "x"
    return Concept(
        f"hw:sm{major}{minor}",
        NodeType.HARDWARE,
        f"SM{major}.x" if is_family else f"SM{major}{minor}",
        aliases=(f"hw:sm{major}.x",) if is_family else (f"hw:sm_{major}{minor}",),
        broader=("hw:nvidia",),
        series=CAPABILITY_SERIES,
        rank=float(f"{major}.{0 if is_family else minor}"),
    )


def _gfx_target(major: int, rest: str) -> Concept:
    rest = "" if rest.startswith("x") else rest
    name = f"gfx{major}{rest}"
    return Concept(
        f"hw:{name}",
        NodeType.HARDWARE,
        name,
        broader=(f"hw:gfx{major}" if rest else "hw:amd-gpu",),
        # The data-centre line went on under gfx9 after gfx10 came out, so the two do not compare.
        series="gfx9" if major <= 9 else "gfx10",
        rank=major * 256 + int(rest.replace("x", "0") or "0", 16),
    )


def _product(model: _Model, spelled: str) -> Concept:
    name = re.sub(r"[ _-]", "", spelled).lower()
    return Concept(
        f"hw:{model.prefix}{name}",
        NodeType.HARDWARE,
        model.label + (name if model.label.endswith("v") else name.upper()),
        broader=(model.broader,),
        series=model.series,
        rank=int(name) if model.series else None,
    )
