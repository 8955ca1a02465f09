"""The words of a question as keywords, with their other spellings, near synonyms and corrected typos."""

import re
from collections.abc import Mapping, Sequence

from changegraph.answers.questions.glossary import SPELLING_FIT, Glossary
from changegraph.answers.questions.names import is_distinctive
from changegraph.answers.questions.wording import Token
from changegraph.embeddings.keywords import KeywordIndex
from changegraph.embeddings.scoring import Keyword
from changegraph.embeddings.words import LONGEST_WORD, phrase, stem, terms_of_word, words

PART_FIT = 0.5  # the end of a dotted name, or the parts of an identifier in a row
LONGEST_PHRASE = 4
SHORTEST_TYPO = 5

_BRITISH = re.compile(r"(?<=\w{3})is(?=e[ds]?$|ing$|ations?$|ers?$)|(?<=\w{3})our(?=s?$|ed$|ing$)")
_AMERICAN = re.compile(r"(?<=\w{3})iz(?=e[ds]?$|ing$|ations?$|ers?$)|(?<=\w{3})or(?=s?$|ed$|ing$)")
_OTHER_SHORE = {"is": "iz", "iz": "is", "our": "or", "or": "our"}


def find_keywords(
    index: KeywordIndex,
    glossary: Glossary,
    tokens: Sequence[Token],
    weights: Mapping[int, float],
    names: set[int],
) -> list[Keyword]:
    """One keyword for each token in `weights`, and one for each glossary phrase that spans several."""
    stems = [stem(token.word.removesuffix("'s")) for token in tokens]
    related: dict[int, dict[str, float]] = {position: {} for position in weights}
    found = []
    for start in range(len(tokens)):
        for stop in range(start + 1, min(start + LONGEST_PHRASE, len(tokens)) + 1):
            forms = glossary.forms.get(" ".join(stems[start:stop]), {})
            inside = [position for position in range(start, stop) if position in weights]
            # Each word of a phrase is met by what stands for the whole.
            for position in inside:
                _merge(related[position], forms)
            joined = stem("".join(token.word for token in tokens[start:stop]))
            if stop - start == len(inside) == 2 and index.frequency(joined):
                for position in inside:
                    related[position][joined] = SPELLING_FIT
    for position, weight in weights.items():
        token = tokens[position]
        if position in names or token.shape != "word":
            own = _forms_of_name(token.text)
        else:
            own = _forms_of_word(
                index, glossary, token.text.removesuffix("'s"), is_listed=bool(related[position])
            )
        if own:
            found.append(Keyword(token.text, related[position] | own, weight))
        if position not in names or not any(map(index.frequency, own)):
            # An identifier that is not known as a name is still a clue by its parts.
            parts = terms_of_word(words(token.text)[-1])[1:] if own else ()
            found += (
                Keyword(part, _forms_of_term(index, glossary, part), PART_FIT * weight)
                for part in parts
                if len(part) > 2
            )
    distinct: dict[str, Keyword] = {}
    for keyword in sorted(found, key=lambda keyword: -keyword.weight):
        distinct.setdefault(next(form for form, fit in keyword.forms.items() if fit == 1), keyword)
    return list(distinct.values())


def as_topic(keywords: Sequence[Keyword], tokens: Sequence[Token]) -> tuple[Keyword, ...]:
    """Each member must hold each of these, so "locks and queues" becomes one, as does "Python 3.12"."""
    position_of = {token.text: position for position, token in enumerate(tokens)}
    topic: list[Keyword] = []
    whole = (keyword for keyword in keywords if keyword.weight == 1)
    for keyword in sorted(whole, key=lambda keyword: position_of[keyword.text]):
        position = position_of[keyword.text]
        before = tokens[position - 1].text if position else ""
        is_version = tokens[position].shape == "version" or keyword.text.isdecimal()
        if is_version and before and not before.islower():
            text = f"{before} {keyword.text}"
            topic = [*(word for word in topic if word.text != before), Keyword(text, {phrase(text): 1.0})]
        elif before in ("and", "or") and topic and topic[-1].text.endswith(tokens[position - 2].text):
            topic[-1] = Keyword(f"{topic[-1].text} or {keyword.text}", {**topic[-1].forms, **keyword.forms})
        else:
            topic.append(keyword)
    return tuple(topic)


def usual_words(index: KeywordIndex, glossary: Glossary, keywords: Sequence[Keyword]) -> list[str]:
    """For each keyword, what the sources more often call it. The model gets these words too."""
    usual = []
    for keyword in keywords:
        held = [(fit, index.frequency(form), form) for form, fit in keyword.forms.items()]
        own = sum(count for fit, count, _ in held if fit == 1)
        best = max((row for row in held if row[0] < 1 and row[1]), default=None)
        if best and best[1] > own:
            usual.append(glossary.wording.get(best[2], best[2]))
    return list(dict.fromkeys(usual))


def _forms_of_name(text: str) -> dict[str, float]:
    pieces = words(text)
    if not phrase(text):
        return {}
    forms = {phrase(" ".join(pieces[start:])): PART_FIT for start in range(1, len(pieces))[-2:]}
    whole, *parts = terms_of_word(pieces[-1]) or ("",)
    if parts:
        forms[" ".join(parts)] = SPELLING_FIT if len(pieces) == 1 and "_" in whole else PART_FIT
    if is_distinctive(pieces[-1]):
        forms[whole] = SPELLING_FIT
    forms.pop("", None)
    return forms | {whole if len(pieces) == 1 else phrase(text): 1.0}


def _forms_of_term(index: KeywordIndex, glossary: Glossary, term: str) -> dict[str, float]:
    return {
        **glossary.forms.get(term, {}),
        **dict.fromkeys(generations(index, term), SPELLING_FIT),
        term: 1.0,
    }


def _forms_of_word(
    index: KeywordIndex, glossary: Glossary, word: str, *, is_listed: bool
) -> dict[str, float]:
    own = terms_of_word(word)[:1]
    if not own:
        return {}
    forms: dict[str, float] = {}
    for pattern in (_BRITISH, _AMERICAN):
        other = stem(pattern.sub(lambda match: _OTHER_SHORE[match[0]], word.lower()))
        if other != own[0] and index.frequency(other):
            forms[other] = SPELLING_FIT
            _merge(forms, glossary.forms.get(other, {}))
    if (
        not forms
        and not is_listed
        and not index.frequency(own[0])
        and (meant := correction(index, glossary, word))
    ):
        forms = {**glossary.forms.get(meant, {}), meant: SPELLING_FIT}
    if not index.frequency(own[0]):
        forms |= dict.fromkeys(generations(index, own[0]), SPELLING_FIT)
    return forms | {own[0]: 1.0}


def generations(index: KeywordIndex, term: str) -> list[str]:
    """A name with a number after it: "conv" gives "conv2d", but "sm9" does not give "sm90"."""
    known = index.terms_starting(term) if term.isalpha() else {}
    return [longer for longer in known if longer[len(term) :][:1].isdigit()]


def correction(index: KeywordIndex, glossary: Glossary, word: str) -> str | None:
    """The commonest known term that is one slip of the finger from an unknown word."""
    word = word.lower()
    if not SHORTEST_TYPO <= len(word) <= LONGEST_WORD or not word.replace("_", "").isalpha():
        return None
    known = index.terms_starting(word[0])
    known |= {term: 1 for term in glossary.forms if term[0] == word[0] and term not in known}
    cuts = [(word[:cut], word[cut:]) for cut in range(1, len(word) + 1)]
    slips = {head + tail[1] + tail[0] + tail[2:] for head, tail in cuts if len(tail) > 1}
    slips |= {head + tail[1:] for head, tail in cuts if tail[:1] == head[-1]}
    # In a short word, any other slip more often gives a different word.
    if len(word) > SHORTEST_TYPO + 1:
        slips |= {head + tail[1:] for head, tail in cuts}
        slips |= {head + letter + tail for head, tail in cuts for letter in "abcdefghijklmnopqrstuvwxyz"}
        slips |= {head + vowel + tail[1:] for head, tail in cuts if tail[:1] in "aeiou" for vowel in "aeiou"}
    meant = {slip if "_" in slip else stem(slip) for slip in slips} & known.keys()
    return max(sorted(meant), key=known.__getitem__, default=None)


def _merge(forms: dict[str, float], more: Mapping[str, float]) -> None:
    for form, fit in more.items():
        forms[form] = max(fit, forms.get(form, 0.0))
