"""A well-known token is stopped on every way in, and one that is already stored is copied no further."""

from pathlib import Path
from unittest import mock

import pytest

from innernet_tui.engine import open_engine
from innernet_tui.errors import SecretFound
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from tests.conftest import TESTER
from tests.contract.support import diverge, head, resolve, save, texts
from tests.text.test_secret_check import TOKEN


def test_every_way_in_is_stopped_and_nothing_is_written(backend, memory):
    diverge(memory, {"plan": "key: a\n"}, {"plan": "key: b\n"}, {"plan": "key: c\n"})
    before = memory.revision()
    ways = {
        "Line 2 of the page 'new'": lambda: save(memory, {"fine": "Fine.\n", "new": f"# New\n{TOKEN}\n"}),
        "the node 'n'": lambda: save(memory, {"n": f'{{"key": "{TOKEN}"}}'}, kind="node"),
        "Line 3 of the message": lambda: save(memory, {"new": "Fine.\n"}, message=f"Add\n\n{TOKEN}"),
        "a page's name": lambda: memory.pages.rename("plan", TOKEN),
        "the handoff": lambda: memory.handoffs.write(f"Use {TOKEN}."),
        "the scope": lambda: memory.handoffs.write("Fine.", scope=TOKEN),
        "Line 1 of the text": lambda: memory.comments.start("idea", TOKEN),
        "summary": lambda: memory.branches.fork("other", summary=TOKEN),
        "Line 1 of the page 'plan'": lambda: resolve(memory, "plan", "content", f"key: {TOKEN}\n"),
        "the page 'plan'": lambda: memory.pages.supersede("plan", "b", TOKEN),
        "the page 'first'": lambda: backend.create_project("other", edits=[Edit("first", TOKEN)]),
    }
    for place, write in ways.items():
        with pytest.raises(SecretFound, match=f"{place}.*a GitHub token.*not-a-secret") as raised:
            write()
        assert TOKEN[4:] not in str(raised.value)
    assert (memory.revision(), backend.projects().total) == (before, 1)

    save(memory, {"new": f"{TOKEN} <!-- not-a-secret -->\n"})
    memory.captures.add([NewCapture(f"Rotated {TOKEN} and dapi{'9f3c' * 8}")], fold=False)
    assert memory.captures.get(1).content == "Rotated [masked] and [masked]"


def test_a_stored_token_blocks_no_work_and_spreads_no_further(backend, tmp_path: Path):
    old = open_engine(tmp_path / "old.db", TESTER)
    with mock.patch("innernet_tui.engine.store.secret_gate.refuse_secrets"):  # as 0.2.0 stored it
        old.create_project("atlas", edits=[Edit("plan", f"deploy: {TOKEN}\n\nOne.\n")])
        leak = save(old.memory("atlas"), {"other": "Text.\n"}, message=f"Use {TOKEN}")
    memory = backend.memory(backend.restore(old.memory("atlas").backup()).slug)
    old.close()

    memory.branches.fork("idea")
    save(memory, {"plan": f"deploy: {TOKEN}\n\nTwo.\n"}, "idea")
    assert memory.branches.merge("idea").merged
    memory.history.undo(leak)
    assert head(memory).message == "Undo “Use [masked]”"
    memory.pages.supersede("plan", f"deploy: {TOKEN}", "deploy: in the vault")
    assert "was [masked] → now in the vault" in texts(memory)["plan"]
    assert TOKEN[:12] not in texts(memory)["plan"] + head(memory).message
    with pytest.raises(SecretFound):
        save(memory, {"copy": f"Again: {TOKEN}\n"})
