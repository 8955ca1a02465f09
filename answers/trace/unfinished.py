"""Open pull requests that go on with a thread. They have few words, no component yet, and seldom an edge."""

from collections.abc import Collection, Iterator

from changegraph.answers.finding.candidates import best_first
from changegraph.answers.finding.matches import Finder, as_candidates
from changegraph.answers.finding.scope import Scope, scope_of
from changegraph.answers.questions.wording import tokens_of
from changegraph.answers.trace.kin import Kin
from changegraph.embeddings.keywords import EVERY
from changegraph.embeddings.search import SearchIndex
from changegraph.graph.catalog import Catalog
from changegraph.graph.records import Filters
from changegraph.language.sentences import split_plain
from changegraph.ontology.records import Excerpt, Node
from changegraph.ontology.vocabulary import Status

_PROPOSED = 10  # passages
_NEIGHBOURS = 5  # changes
_SEARCHED = 30  # passages, among which those are looked for
_UNLIKE = 0.4  # a lower cosine is no likeness


def open_work(catalog: Catalog, index: SearchIndex, thread: Collection[Node]) -> dict[str, Kin]:
    """Those of which a sentence is most like the thread's own changes."""
    steps = {node.key for node in thread}
    projects = tuple({node.project or "" for node in thread} & set(catalog.projects))
    unmerged = scope_of(catalog, Filters(projects=projects, statuses=(Status.OPEN,))).keys - steps
    if not unmerged:
        return {}
    citing = index.keywords.holding_any((key.rpartition("#")[2] for key in sorted(unmerged)), EVERY)
    titles = " ".join(node.title for node in thread)
    hits = index.search(titles, _PROPOSED, {*catalog.excerpt_ids(unmerged), *citing}, keywords=())
    own = scope_of(catalog, Filters(projects=projects))
    finished = Finder(catalog, index, Scope(own.keys - unmerged, own.excerpts))
    return {
        key: Kin(0.4, "open, and most like this work")
        for excerpt in catalog.excerpts(hit.id for hit in hits).values()
        for key, sentence in _sentences(excerpt)
        if key in unmerged and _is_amid(finished, sentence, steps)
    }


def _is_amid(finished: Finder, text: str, steps: Collection[str]) -> bool:
    """Whether most of the changes that are closest to `text` in meaning are among `steps`."""
    hits = finished.index.search(text, _SEARCHED, finished.allowed, keywords=())
    closest = [each for each in best_first(as_candidates(finished, hits)) if each.keys][:_NEIGHBOURS]
    alike = (each for each in closest if each.hit and (each.hit.dense or 0.0) >= _UNLIKE)
    return 2 * sum(each.keys[0] in steps for each in alike) > len(closest)


def _sentences(excerpt: Excerpt) -> Iterator[tuple[str, str]]:
    """A change's first sentence, or where a paragraph describes none, each that cites one."""
    sentences = [excerpt.text[each.start : each.end] for each in split_plain(excerpt.text)]
    if len(excerpt.keys) == 1:
        yield from zip(excerpt.keys, sentences, strict=False)
    for sentence in () if excerpt.keys else sentences:
        cited = {token.text for token in tokens_of(sentence) if token.shape == "reference"}
        if len(cited) == 1:
            yield f"{excerpt.project}{cited.pop()}", sentence
