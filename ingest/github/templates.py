"""What templates and bots put into a description, as against what its author says of the change."""

import re
from collections.abc import Iterator

_FENCE = re.compile(r"[ \t>]{0,20}(?P<fence>`{3,}+(?!.*`)|~{3,})")
_COMMENT_OR_CODE = re.compile(r"`[^`]{1,500}`|<!--")
_HEADING = re.compile(r" {0,3}(?:#{1,6} (?P<marked>.{1,200})|\*\*(?P<bold>[^*]{1,200})\*\*:? {0,9})$")
_FORM_HEADING = re.compile(
    r"\bcheck ?list\b|\btypes? of changes?\b|\bbefore (?:you )?submit|\bcode of conduct\b|\bwho can review\b|"
    r"\bcontributor licen[cs]e\b",
    re.IGNORECASE,
)
_BOX = re.compile(r"[ \t]{0,20}(?:[-*+]|\d{1,3}[.)]) {1,4}\[(?P<tick>[ xX]?)\](?!\()")
_ITEM = re.compile(r"[ \t]{0,20}[-*+] ")
_REFERENCE = re.compile(r"#\d|/(?:pull|issues)/\d")
_STACK = re.compile(r"stack (?:from \[?ghstack|created with)|stacked prs:", re.IGNORECASE)
_FILLER = re.compile(
    r"[\W_]{0,9}(?:no response|n/?a|none|(?:fix(?:es)?|closes?|resolves?):? # ?[(<\[{]?[a-z_ ]{0,30}|"
    r"cc:?(?:[ ,]{1,3}@[\w/-]{1,80}){1,200})[\W_]{0,9}$|"
    r"(?:signed-off|co-authored|reviewed|acked|tested)-by:|by submitting this (?:pull request|pr)\b|"
    r"dependabot will resolve any conflicts|"
    r"[_*](?:please|describe|summari[sz]e|explain|provide) .{1,300}[_*]$",
    re.IGNORECASE,
)
# An update of a dependency quotes that project's notes, whose numbers and fixes are not ours.
_QUOTED_SUMMARY = re.compile(
    r"<summary>(?:release notes|changelog|commits|dependabot [a-z ]{1,40}|"
    r"[\w.-]{1,60}/[\w.-]{1,100} \(.{1,200}\))</summary>",
    re.IGNORECASE,
)
_SUMMARY_REACH = 3  # lines


def own_words(body: str) -> str:
    """The body without comments, checklists, placeholders and quoted notes. Every line keeps its number."""
    lines = body.split("\n")
    prose = dict(_outside_code(lines))
    dropped = {*_quoted_notes(prose), *_form_lines(prose)}
    return "\n".join("" if index in dropped else prose.get(index, line) for index, line in enumerate(lines))


def _outside_code(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each line that is not fenced, without its HTML comments."""
    fence, in_comment = "", False
    for index, line in enumerate(lines):
        found = None if in_comment else _FENCE.match(line)
        if fence:
            fence = "" if found and found["fence"].startswith(fence) else fence
        elif found:
            fence = found["fence"]
        else:
            line, in_comment = _without_comments(line, in_comment)
            yield index, line


def _without_comments(line: str, in_comment: bool) -> tuple[str, bool]:
    kept: list[str] = []
    position = 0
    while True:
        if in_comment:
            if (end := line.find("-->", position)) < 0:
                return "".join(kept), True
            position = end + len("-->")
        if not (found := _COMMENT_OR_CODE.search(line, position)):
            return "".join([*kept, line[position:]]), False
        in_comment = found[0] == "<!--"
        kept.append(line[position : found.start() if in_comment else found.end()])
        position = found.start() + len("<!") if in_comment else found.end()


def _quoted_notes(prose: dict[int, str]) -> Iterator[int]:
    depth = 0
    for index, line in prose.items():
        opening = (prose.get(index + ahead, "") for ahead in range(_SUMMARY_REACH))
        if depth or ("<details" in line and any(map(_QUOTED_SUMMARY.search, opening))):
            depth = max(0, depth + line.count("<details") - line.count("</details"))
            yield index


def _form_lines(prose: dict[int, str]) -> Iterator[int]:
    in_form = in_stack = in_box = False
    for index, line in prose.items():
        if heading := _HEADING.match(line):
            in_form = bool(_FORM_HEADING.search(heading["marked"] or heading["bold"]))
        in_stack = bool(_STACK.match(line) or (in_stack and _ITEM.match(line)))
        if box := _BOX.match(line):
            # A ticked box can be the author's own: "Closes #12", or a task that names an API.
            is_telling = _REFERENCE.search(line) or ("`" in line and not in_form)
            in_box = not (box["tick"].strip() and is_telling)
        else:
            in_box = in_box and line.startswith((" ", "\t"))
        # A form is often the last section, and its author goes on below it.
        is_form = in_form and bool(heading or _ITEM.match(line)) and not _REFERENCE.search(line)
        if is_form or in_stack or in_box or _FILLER.match(line.strip()):
            yield index
