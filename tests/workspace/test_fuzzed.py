"""What fuzzing the readers found, each cut down to its cause."""

import pytest

from changegraph import KnowledgeBase

FOUND = {
    "NEWS": "Still to do\n- [ ] Closes #998\n- [x] Oil `mill.axle`\n",
    "page.html": "<html><ul><li><p>Oil the axle</p><table><tr><th>OldName<tr>#14<td>Sweep</table>",
}


@pytest.mark.parametrize("name", FOUND)
def test_it_gives_a_sound_graph(name, tmp_path):
    (tmp_path / name).write_text(FOUND[name])
    knowledge = KnowledgeBase(tmp_path / ".changegraph")
    knowledge.ingest(tmp_path / name, project="mill", embed=False)
    assert knowledge.edges().edges
    assert knowledge.validate().problems == ()
