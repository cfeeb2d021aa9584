"""A machine's edits never wait on a branch that a person forked, whatever that is called."""

import pytest

from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.folders import Sender, SentFile
from innernet_tui.model.pages import Edit
from tests.contract.support import save


def as_agent(agent, memory, text):
    agent.pages.save([Edit("pricing", f"{text}\n")])


def as_fold(agent, memory, text):
    agent.captures.add([NewCapture(f"plan: {text}")], fold=False)
    memory.captures.fold(model=False)


def as_folder(agent, memory, text):
    memory.folders.send(Sender(text, "notes", "sync"), [SentFile("pricing.md", "pricing", content=text)])


def as_agents_folder(agent, memory, text):
    files = [SentFile(f"{text}.md", text, content=text)]
    memory.folders.send(Sender("a1", "memory", "sync"), files, branch="claude-memory")


@pytest.mark.parametrize("write", [as_agent, as_fold, as_folder, as_agents_folder])
def test_a_persons_branch_with_the_next_name_and_the_same_summary_is_left_alone(backend, memory, write):
    save(memory, {"pricing": "It costs $12.\n"})
    memory.branches.protect()
    agent = backend.acting_as(Actor("coder", "mcp")).memory(memory.slug)
    write(agent, memory, "first")
    (first,) = memory.branches.list().branches
    if first.conflicts:
        memory.branches.park(first.name)
    else:
        assert memory.branches.merge(first.name).merged

    mine = memory.branches.fork(f"{first.name}-2", summary=first.summary)
    write(agent, memory, "second")
    assert [branch.name for branch in memory.branches.list().branches] == [f"{first.name}-3", mine.name]
    assert memory.branches.get(mine.name).head == mine.head
