"""A protected trunk: an agent's writes wait on a branch of its own."""

import pytest

from innernet_tui.errors import Forbidden, StaleWrite
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from tests.contract.support import everything, head, listing, save, texts

PAGES = {"pricing": "Price: $12\n", "roadmap": "May.\n"}


@pytest.fixture
def session(backend, memory):
    """Each call is a new session of an agent, on a protected project."""
    save(memory, PAGES)
    memory.branches.protect()
    return lambda client="coder": backend.acting_as(Actor(client, "mcp")).memory(memory.slug)


def test_every_kind_of_write_waits_and_only_its_writer_reads_it(memory, session):
    writes = [
        session().pages.save([Edit("new", "Added.\n")]),
        session().pages.supersede("pricing", "$12", "$15"),
        session().pages.rename("roadmap", "plan", branch="trunk"),
        session().pages.save([Edit("new", None), Edit("agenda", "Soon.\n")]),
    ]
    (branch,) = {saved.branch for saved in writes}
    assert texts(memory) == texts(session("other")) == texts(session(), at=head(memory).hash) == PAGES
    assert texts(session()) == texts(session(), "trunk") == texts(memory, branch)
    listed = everything(session().pages.list, "pages")
    assert ([page.name for page in listed], session().pages.list().total) == (["agenda", "plan", "pricing"], 3)
    assert session().branches.held().name == branch != session("other").pages.save([Edit("x", "y")]).branch

    assert memory.branches.merge(branch).merged
    assert session().branches.held() is None
    assert session().pages.save([Edit("agenda", "Later.\n")]).branch not in (None, branch)


def test_an_agent_builds_on_what_people_wrote_after_its_branch_began(memory, session):
    agent = session()
    branch = agent.pages.save([Edit("pricing", "Price: $15\n")]).branch
    old = agent.pages.read("roadmap")
    save(memory, {"roadmap": "June.\n"})
    with pytest.raises(StaleWrite):
        agent.pages.save([Edit("roadmap", "May. Hire.\n", base=old.version)])
    page = agent.pages.read("roadmap")
    agent.pages.save([Edit("roadmap", page.content + "Hire.\n", base=page.version)])
    assert listing(memory, branch) == {"pricing": "modified", "roadmap": "modified"}
    assert texts(agent)["roadmap"] == "June.\nHire.\n"


def test_a_write_that_changes_nothing_leaves_no_branch(memory, session):
    assert session().pages.save([Edit("roadmap", "May.\n")]).branch is None
    assert memory.branches.list().total == 0


def test_an_agent_cannot_merge_undo_on_trunk_or_lift_the_protection(memory, session):
    agent, on_trunk = session(), save(memory, {"roadmap": "June.\n"})
    saved = agent.pages.save([Edit("pricing", "Free.\n")])
    before = memory.revision()
    for deed in (
        lambda: agent.branches.merge(saved.branch),
        lambda: agent.history.undo(on_trunk),
        lambda: agent.branches.protect(False),
    ):
        with pytest.raises(Forbidden, match="person"):
            deed()
    assert agent.history.undo(on_trunk, preview=True).patches
    assert memory.revision() == before
    assert agent.history.undo(saved.commit).commit
    assert agent.handoffs.write("Half done.").content == "Half done."


def test_protection_is_in_the_log_and_in_a_backup_and_can_be_lifted(backend, memory, session):
    assert (head(memory).action, memory.branches.protect().commit) == ("protect", None)
    branch = session().pages.save([Edit("pricing", "Free.\n")]).branch
    copy = backend.memory(backend.restore(list(memory.backup()), slug="copy").slug)
    assert copy.overview().protected and copy.verify().ok
    assert backend.acting_as(Actor("coder", "mcp")).memory("copy").branches.held().name == branch

    memory.branches.protect(False)
    assert not memory.overview().protected
    assert session().pages.save([Edit("roadmap", "June.\n")]).branch is None
    assert texts(session()) == texts(memory) == PAGES | {"roadmap": "June.\n"}
