"""Whole processes: `ingest`, and one cold `ask`, `show` and `trace`, beside txtai and the floor.

    python -m benchmarks.commands [--documents FOLDER] [--questions FILE] [--without-peers]

txtai is handed our passages, ready split, and builds its hybrid index with the same model. The floor is
contenders/floor.py on our own vector index. Files are in the page cache, and bytecode is cached for all.
"""

import json
from collections.abc import Callable
from functools import partial

from benchmarks.harness.corpus import Corpus, ingest, opened, parser_for
from benchmarks.harness.peers import CONTENDERS, peers_python
from benchmarks.harness.processes import CHANGEGRAPH, Command, Cost, in_turns, timed
from benchmarks.harness.tables import Row, table
from changegraph import KnowledgeBase
from changegraph.embeddings.vectors import VECTORS_FILE
from changegraph.language.minilm import TOKENIZER, WEIGHTS
from changegraph.workspace.location import Layout

QUICK_ROUNDS = 9


def txtai(corpus: Corpus, action: str, subject: str) -> Cost:
    return timed([peers_python(), CONTENDERS / "with_txtai.py", action, corpus.scratch / "txtai", subject])


def searched_question(corpus: Corpus) -> str:
    """The first that needs the model: a look-up would skip most of the work."""
    knowledge = KnowledgeBase(corpus.workspace)
    for question in corpus.questions:
        if any(why.startswith("meaning") for result in knowledge.ask(question).results for why in result.why):
            return question
    raise SystemExit("No question is answered by a search. Give others with --questions.")


def ours(corpus: Corpus, *arguments: str) -> Callable[[], Cost]:
    return partial(timed, [*CHANGEGRAPH, *arguments, "--workspace", corpus.workspace])


def beside_the_floor(corpus: Corpus, question: str) -> list[Row]:
    index = Layout(corpus.workspace).published()[0] / VECTORS_FILE
    floor: Command = [
        CHANGEGRAPH[0],
        CONTENDERS / "floor.py",
        TOKENIZER.cached,
        WEIGHTS.cached,
        index,
        question,
    ]
    contenders = {
        "floor": partial(timed, floor),
        "ask": ours(corpus, "ask", question),
        "show": ours(corpus, "show", corpus.keys[0]),
        "trace": ours(corpus, "trace", corpus.keys[0]),
    }
    in_turns(contenders, 1)  # fills the caches
    costs = in_turns(contenders, QUICK_ROUNDS)
    return [
        Row(f"Cold `{name}`", costs[name].seconds, "the floor", costs["floor"].seconds, at_most=target)
        for name, target in (("ask", 1.5), ("show", 0.7), ("trace", 1.0))
    ]


def beside_txtai(corpus: Corpus, question: str, rounds: int) -> list[Row]:
    texts = corpus.scratch / "texts.json"
    texts.write_text(json.dumps([question]))
    txtai(corpus, "index", str(texts))  # fills the caches
    texts.write_text(json.dumps([passage.text for passage in corpus.passages]))
    contenders = {
        "index": partial(txtai, corpus, "index", str(texts)),
        "ingest": partial(ingest, corpus.documents, corpus.scratch / "again"),
        "search": partial(txtai, corpus, "search", question),
        "ask": ours(corpus, "ask", question),
    }
    index, ingested, search, ask = in_turns(contenders, rounds).values()
    work = f"Ingest of {len(corpus.passages):,} passages"
    return [
        Row("Cold `ask`", ask.seconds, "txtai", search.seconds, faster=8),
        Row(work, ingested.seconds, "txtai", index.seconds, faster=1.5),
    ]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("--without-peers", action="store_true", help="only the rows beside the floor")
    parser.add_argument("--rounds", type=int, default=3, help="beside txtai")
    given = parser.parse_args()
    with opened(given) as corpus:
        question = searched_question(corpus)
        rows = beside_the_floor(corpus, question)
        rows += [] if given.without_peers else beside_txtai(corpus, question, given.rounds)
        print(f"The question is “{question}”, and the key is `{corpus.keys[0]}`.\n\n{table(rows)}")


if __name__ == "__main__":
    main()
