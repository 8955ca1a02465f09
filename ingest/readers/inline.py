"""Inline markup of reStructuredText, and the little of Markdown's that survives in plain text."""

import re
from collections.abc import Mapping

from changegraph.ingest.readers.roles import add_role
from changegraph.ingest.readers.words import Draft

_PLAIN_MARKUP = re.compile(
    r"""``(?P<literal>[^`]{1,500})``
      | (?<![\w`])`(?P<quoted>[^`'\s]{1,200})'(?![\w`])
      | (?<![\w`])`(?P<code>[^`]{1,500})`
      | \[(?P<title>[^\[\]]{1,500})\]\((?P<url>[^()\s]{1,1000})\)
      | (?<![\w*])\*\*(?P<strong>[^*\s][^*]{0,500})(?<!\s)\*\*(?!\w)""",
    re.VERBOSE,
)
_RST_MARKUP = re.compile(
    r"""``(?P<literal>\S.{0,1000}?)``(?!`)
      | :(?P<role>[a-zA-Z][\w:+-]{0,40}):`(?P<content>[^`]{1,1000})`
      | `(?P<link>[^`]{1,1000})`__?
      | `(?P<code>[^`]{1,1000})`
      | (?<![\w*])(?P<stars>\*\*?)(?P<strong>[^*\s][^*]{0,500})(?<!\s)(?P=stars)(?![\w*])
      | (?<![\w.-])(?P<name>[^\W_][\w.-]{0,80})_(?!\w)
      | \|(?P<substitution>\w[\w -]{0,40})\|_{0,2}
      | \\(?P<escaped>.)""",
    re.VERBOSE | re.DOTALL,
)


def add_plain(draft: Draft, text: str) -> None:
    position = 0
    for markup in _PLAIN_MARKUP.finditer(text):
        draft.add(text[position : markup.start()])
        position = markup.end()
        if code := markup["literal"] or markup["quoted"] or markup["code"]:
            draft.add(code, code=True)
        elif markup["title"]:
            draft.add(markup["title"].strip("`"), code=markup["title"].startswith("`"), target=markup["url"])
        else:
            add_plain(draft, markup["strong"])
    draft.add(text[position:])


def add_rst(draft: Draft, text: str, targets: Mapping[str, str]) -> None:
    """`targets` gives the URL of each named link, by its name in lower case."""
    position = 0
    for markup in _RST_MARKUP.finditer(text):
        draft.add(text[position : markup.start()])
        position = markup.end()
        if code := markup["literal"] or markup["code"]:
            draft.add(code, code=True)
        elif markup["role"]:
            add_role(draft, markup["role"], markup["content"])
        elif markup["link"]:
            _add_link(draft, markup["link"], targets)
        elif markup["strong"]:
            add_rst(draft, markup["strong"], targets)
        elif markup["name"]:
            url = targets.get(markup["name"].lower())
            draft.add(markup["name"] if url else markup[0], target=url)
        else:
            draft.add(markup["substitution"] or markup["escaped"].strip())
    draft.add(text[position:])


def _add_link(draft: Draft, link: str, targets: Mapping[str, str]) -> None:
    title, bracket, address = link.rpartition("<")
    if bracket and address.endswith(">"):
        url = "".join(address[:-1].split())
        draft.add(title.strip() or url, target=targets.get(url.lower().removesuffix("_"), url))
    else:
        draft.add(link, target=targets.get(" ".join(link.lower().split())))
