"""One `KnowledgeBase` under many threads, while generations come and go."""

import threading
from concurrent.futures import ThreadPoolExecutor

from changegraph import KnowledgeBase
from changegraph.workspace.generation import Generation
from changegraph.workspace.location import Layout


def publish(folder, number):
    (folder / "news.md").write_text(f"# mill changelog\n\n## 4.0.0\n\n- Oil gear {number} (#{number})\n")
    KnowledgeBase(folder / ".changegraph").ingest(folder / "news.md", embed=False)


def test_a_part_in_use_outlives_its_generation(own_mill):
    generation = Generation.newest(Layout(own_mill / ".changegraph"))
    folder, catalog, index = generation.folder, generation.catalog, generation.index
    del generation
    for number in (901, 902, 903):
        publish(own_mill, number)
    assert catalog.node("mill#415").title
    assert index.search("ledger", dense=False)

    del catalog, index
    publish(own_mill, 904)
    assert not folder.exists()


def test_readers_agree_while_generations_are_published(own_mill):
    knowledge, done = KnowledgeBase(own_mill / ".changegraph"), threading.Event()

    def read():
        return (
            knowledge.ask("what replaced mill.soak?").answer,
            knowledge.ask("the labels of sacks get mixed up").results[0].keys,
            knowledge.trace("ledger pages").edges,
            knowledge.show("450").edges,
        )

    def keep_reading():
        seen = {read()}
        while not done.wait(0.01):
            seen.add(read())
        return seen

    expected = read()
    with ThreadPoolExecutor(4) as pool:
        readers = [pool.submit(keep_reading) for _ in range(4)]
        try:
            for number in (901, 902, 903):
                publish(own_mill, number)
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [{expected}] * 4
    assert knowledge.show("903").node.title == "Oil gear 903"
