"""`filling.py FOLDER [DISK]` tries each kind of write with ever more room, and prints how each try ended.

With DISK, a small file system, a filler takes the room. Without, a limit on the size of files stands in.
"""

import json
import resource
import shutil
import sys
from contextlib import contextmanager
from pathlib import Path

from changegraph import ChangegraphError, KnowledgeBase, as_json

disk = Path(sys.argv[2]) if sys.argv[2:] else None
folder = shutil.copytree(sys.argv[1], disk / "mill") if disk else Path(sys.argv[1])
root = folder / ".changegraph"


@contextmanager
def only(room):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    if disk:
        (disk / "filler").write_bytes(bytes(max(shutil.disk_usage(disk).free - room, 0)))
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        if disk:
            (disk / "filler").unlink()


def state():
    knowledge = KnowledgeBase(root)
    return as_json((knowledge.list(), knowledge.edges(), knowledge.stats()))


WRITES = {
    "graph": lambda knowledge: knowledge.ingest(folder / "news.md", embed=False),
    "vectors": lambda knowledge: knowledge.ingest(folder / "news.md"),
    "correction": lambda knowledge: knowledge.link("437", "follows-up", "433", reason="same scales"),
}
refusals = []
for name, write in WRITES.items():
    for room in (0, *(16_384 * 2**power for power in range(10))):
        earlier = state()
        try:
            with only(room):
                write(KnowledgeBase(root))
            break
        except ChangegraphError as error:
            drafts = [path.name for path in root.rglob("*draft*")]
            refusals.append({"write": name, "said": str(error), "same": state() == earlier, "drafts": drafts})
knowledge = KnowledgeBase(root)
ending = {
    "refusals": refusals,
    "problems": knowledge.validate().problems,
    "pending": knowledge.stats().pending,
    "subjects": [edge.subject for edge in knowledge.edges().edges],
}
print(json.dumps(ending))
