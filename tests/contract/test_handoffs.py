from functools import partial

import pytest

from innernet_tui.errors import InvalidInput, NotFound, TooLarge
from innernet_tui.model.limits import MESSAGE_BYTES
from tests.contract.support import everything, save


def test_every_write_is_kept_and_scopes_never_mix(memory):
    for number in range(8):
        memory.handoffs.write(f"note {number}", scope="infra/db" if number % 2 else "default")
    assert memory.handoffs.read().content == "note 6"
    assert memory.handoffs.read(scope="infra/db") == memory.handoffs.get(8)
    trail = everything(partial(memory.handoffs.trail, scope="infra/db"), "handoffs")
    assert [handoff.content for handoff in trail] == ["note 7", "note 5", "note 3", "note 1"]
    assert [handoff.number for handoff in everything(memory.handoffs.trail, "handoffs")] == list(range(8, 0, -1))
    assert [handoff.number for handoff in memory.handoffs.trail(skip=6).handoffs] == [2, 1]
    assert memory.handoffs.trail(contains="NOTE 3").total == 1


def test_a_handoff_remembers_trunks_head(memory):
    head = save(memory, {"page": "1"})
    memory.handoffs.write("one\r\ntwo")
    save(memory, {"page": "2"})
    handoff = memory.handoffs.read()
    assert (handoff.content, handoff.author, handoff.head, handoff.behind) == ("one\ntwo", "tester", head, 1)


def test_a_missing_handoff_names_a_scope_that_has_one(memory):
    memory.handoffs.write("note", scope="billing")
    with pytest.raises(NotFound, match="'billing'"):
        memory.handoffs.read()
    with pytest.raises(NotFound):
        memory.handoffs.get(2)


def test_an_empty_or_oversized_handoff_is_refused(memory):
    with pytest.raises(InvalidInput):
        memory.handoffs.write(" \n")
    with pytest.raises(TooLarge, match="1 MB"):
        memory.handoffs.write("x" * (MESSAGE_BYTES + 1))
    assert memory.handoffs.trail().total == 0
