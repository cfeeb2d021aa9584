"""Search and context on a branch answer from its pages, as `read` gives them."""

import pytest

from innernet_tui.errors import NotFound
from innernet_tui.model.actors import Actor
from tests.contract.support import save


def test_a_branch_is_searched_as_it_stands(memory):
    save(memory, {"same": "A walrus rests.\n", "gone": "A walrus left.\n", "fee": "A walrus costs $12.\n"})
    memory.branches.fork("idea")
    save(memory, {"gone": None, "new": "# New\n\nA walrus and a narwhal.\n"}, branch="idea")
    memory.pages.supersede("fee", "$12", "$15", branch="idea", message="Fish got dearer")
    save(memory, {"later": "A walrus came after the fork.\n"})

    def pages(query, branch):
        hits = memory.search(query, branch=branch).hits
        return {(hit.name, hit.past, hit.unreviewed) for hit in hits if hit.kind == "dimension"}

    assert pages("walrus", "idea") == {("same", False, False), ("fee", False, True), ("new", False, True)}
    assert pages("narw", "idea") == {("new", False, True)}
    assert pages("12", "idea") == {("fee", True, True)}
    assert pages("walrus", None) == {(name, False, False) for name in ("same", "gone", "fee", "later")}

    for intent in ("walrus", ""):
        focus = memory.context(intent, branch="idea").focus
        assert {one.ref.partition("#")[0]: one.unreviewed for one in focus} == {"same": False, "fee": True, "new": True}
    (ledger,) = (one for one in memory.context("what was the fee", branch="idea").focus if one.ref == "ledger:fee")
    assert "was $12 → now $15" in ledger.content and ledger.unreviewed
    assert "$15" not in str(memory.context("walrus").focus)
    with pytest.raises(NotFound):
        memory.search("", branch="ideas")


def test_a_held_agent_finds_its_waiting_pages_and_nobody_else_does(backend, memory):
    save(memory, {"gone": "A walrus left.\n", "fee": "A walrus costs $12.\n"})
    memory.branches.protect()
    agent, other = (backend.acting_as(Actor(name, "mcp")).memory(memory.slug) for name in ("coder", "rival"))
    save(agent, {"gone": None, "new": "A walrus and a narwhal.\n"})
    agent.pages.supersede("fee", "$12", "$15")
    save(memory, {"later": "A walrus came after the fork.\n"})

    own, trunk = {"fee": True, "new": True, "later": False}, dict.fromkeys(["gone", "fee", "later"], False)
    for reader, expected in ((agent, own), (other, trunk), (memory, trunk)):
        hits = reader.search("walrus").hits
        assert {hit.name: hit.unreviewed for hit in hits if hit.kind == "dimension"} == expected
        for intent in ("walrus", ""):
            assert {one.ref.partition("#")[0]: one.unreviewed for one in reader.context(intent).focus} == expected
    past = agent.context("what was the fee")
    assert "fee, gone" in past.notice
    assert [one.unreviewed for one in past.focus if one.ref == "ledger:fee"] == [True]
    assert [len(reader.history.ledger("fee").entries) for reader in (agent, other)] == [1, 0]
