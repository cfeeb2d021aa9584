"""Who sent a text, and whether a person has reviewed it."""

from innernet_tui.json_values import to_json
from innernet_tui.model.actors import Actor
from tests.contract.support import save


def agent_of(backend):
    return backend.acting_as(Actor("coder", "mcp")).memory("atlas")


def test_a_page_is_unreviewed_until_it_is_merged_even_if_trunk_once_said_the_same(backend, memory):
    save(memory, {"deploy": "No approval.\n", "team": "Four.\n"})
    save(memory, {"deploy": "Two approvals.\n"})
    memory.branches.protect()
    agent = agent_of(backend)
    save(agent, {"deploy": "No approval.\n"})
    branch = agent.branches.held().name
    for page in agent.pages.read("deploy"), memory.pages.read("deploy", branch=branch):
        assert page.unreviewed and page.sender.endswith(f"coder (unreviewed, on the branch {branch})")
    assert set(to_json(memory.pages.read("team", branch=branch))) == {"name", "content", "version", "kind"}
    assert not memory.branches.merge(branch).diff.unreviewed
    assert not agent.pages.read("deploy").sender
    assert not any(commit.unreviewed for commit in memory.history.log(branch=branch).commits)


def test_an_agent_is_named_as_one_and_is_unreviewed_even_if_trunk_is_open(backend, memory):
    written = agent_of(backend).handoffs.write("Done.")
    assert written.sender == f"agent {written.author} (unreviewed)" and written.unreviewed
    assert memory.inbox.list().handoffs == (written,)
    restored = backend.memory(backend.restore(memory.backup(), slug="copy").slug)
    assert restored.handoffs.read().label == memory.handoffs.read().label


def test_a_held_writers_handoff_is_in_the_inbox_until_it_is_seen(backend, memory):
    memory.branches.protect()
    memory.handoffs.write("Frozen.")
    agent_of(backend).handoffs.write("Thawed.")
    listed = memory.inbox.list()
    assert [handoff.content for handoff in listed.handoffs] == ["Thawed."]
    assert memory.overview().trusted_handoff.content == "Frozen."
    agent_of(backend).handoffs.write("Melted.")
    memory.inbox.catch_up(listed.head, handoff=listed.handoffs[0].number)
    assert [handoff.content for handoff in memory.inbox.list().handoffs] == ["Melted."]
    memory.inbox.catch_up()
    assert not memory.inbox.list().handoffs
