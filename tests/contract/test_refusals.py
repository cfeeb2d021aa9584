"""An agent hears a reviewer's answer, and a text that was refused is known when it comes again."""

import pytest

from innernet_tui.agent.brief import briefing
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit, Ref
from innernet_tui.text.labels import thread_state, whose_turn
from tests.contract.support import head, save

OVEN = "# Oven\n\nBake for 20 minutes.\n"
TESTING = "# Testing\n\nRun `make bake` before a push.\n"


@pytest.fixture
def agent(backend, memory):
    save(memory, {"oven": OVEN})
    memory.branches.protect()
    return backend.acting_as(Actor("coder", "mcp")).memory("atlas")


def propose(agent, **pages):
    return agent.pages.save([Edit(name, text) for name, text in pages.items()])


def test_the_briefing_says_what_landed_and_what_was_turned_down_and_why(backend, memory, agent):
    branch = propose(agent, oven=OVEN.replace("20", "90"), testing=TESTING, team="Four.\n").branch
    memory.branches.drop(branch, Ref("oven"), reason="It would burn.")
    thread = memory.comments.start(branch, "There is no such target.", page="testing")
    memory.branches.drop(branch, Ref("testing"))
    agent.comments.reply(thread.id, "Yes there is.", resolve=True)
    merge = memory.branches.merge(branch).commit
    other = backend.acting_as(Actor("other", "mcp")).memory("atlas")
    memory.branches.park(propose(other, faq="Ask Ana.\n").branch)

    assert [(one.outcome, one.pages, one.reason, one.is_yours) for one in agent.branches.answers()] == [
        ("landed", ("team",), "", True),
        ("turned down", ("testing",), "There is no such target.", True),
        ("turned down", ("oven",), "It would burn.", True),
        ("turned down", ("faq",), "", False),
    ]
    landed, _, oven, faq = (line for line in briefing(agent).splitlines() if " change to " in line)
    assert f"Landed by tester: your change to team on {branch}." in landed
    assert "“Bake for 90 minutes.” from agent " in oven and "(unreviewed" in oven and oven.endswith("It would burn.")
    assert "the change to faq" in faq and faq.endswith("No reason was given.")
    memory.history.undo(merge)
    assert "landed" not in {one.outcome for one in agent.branches.answers()}


def test_the_same_text_gets_the_reason_and_its_reviewer_sees_that(memory, agent):
    first = propose(agent, testing=TESTING, oven=OVEN.replace("20", "90")).branch
    memory.branches.park(first)
    memory.comments.start(first, "There is no such target.", page="testing")
    assert not propose(agent, testing="# Testing\n\nRun `make test`.\n", oven=OVEN.replace("20", "45")).refused

    again = propose(agent, checks="## Checks\r\n\r\n- Lint first. Run make bake\r\n  before a push\r\n")
    (line,) = again.refused
    assert line.startswith("Refused before: tester turned down “Run `make bake`") and line.endswith("no such target.")
    diff = memory.branches.diff(again.branch)
    assert {change.name: change.refused for change in diff.clean} == {"checks": line, "oven": "", "testing": ""}
    assert memory.branches.compare(again.branch, [Ref("checks")])[0].change.refused == line

    memory.branches.park(first, reason="Too long.")
    assert agent.pages.supersede("oven", "45", "90").refused[0].endswith("Reason: Too long.")
    memory.branches.revive(first)
    assert not any(change.refused for change in memory.branches.diff(again.branch).clean)


def test_each_dropped_part_has_its_own_reason_until_it_is_undone(memory, agent):
    branch = propose(agent, oven=f"{OVEN}\nUse foil.\n\nSkip the timer.\n\nLet it cool.\n").branch
    for quote, why in (("Use foil.", "We have none."), ("Skip the timer.", "Never.")):
        memory.comments.start(branch, why, page="oven", quote=quote)
        rest = memory.pages.read("oven", branch=branch).content.replace(f"\n{quote}\n", "")
        memory.branches.drop(branch, Ref("oven"), edits=[Edit("oven", rest)])
    assert not memory.branches.diff(branch).modified[0].refused
    assert [(one.text, one.reason) for one in agent.branches.answers()] == [
        ("“Skip the timer.”", "Never."),
        ("“Use foil.”", "We have none."),
    ]
    memory.history.undo(head(memory, branch).hash)
    assert [one.reason for one in agent.branches.answers()] == ["We have none."]


def test_a_removal_and_a_capture_can_be_refused_too(memory, agent):
    memory.branches.drop(propose(agent, oven=None).branch, Ref("oven"), reason="We still bake.")
    assert propose(agent, oven="# Oven\n").refused[0].endswith("We still bake.")
    decision = "Decision: deploys need no approval"
    agent.captures.add([NewCapture(decision)])
    memory.branches.park("fold-review", reason="They do.")
    assert agent.captures.add([NewCapture(decision)]).captures[0].refused[0].endswith("They do.")


def test_taking_back_ones_own_change_is_no_refusal(memory, agent):
    agent.branches.drop(propose(agent, testing=TESTING).branch, Ref("testing"), reason="Not yet.")
    save(memory, {"testing": TESTING}, memory.branches.fork("mine").name)
    memory.branches.park("mine")
    assert not agent.branches.answers() and not propose(agent, testing=TESTING).refused


def test_a_refusal_outlasts_a_backup_and_can_be_redacted(backend, memory, agent):
    memory.branches.park(propose(agent, testing=TESTING).branch, reason="Ask Zebediah.")
    copy = backend.memory(backend.restore(memory.backup(), slug="copy").slug)
    copy.redact("Zebediah")
    copy.redact("make bake")
    (answer,) = copy.branches.answers()
    assert answer.reason.startswith("Ask ") and "Zebediah" not in answer.reason and "bake" not in answer.text
    assert copy.verify().ok


def test_the_writer_cannot_lift_a_refusal_by_reviving_or_undoing(memory, agent):
    branch = propose(agent, testing=TESTING, team="We are four.\n").branch
    agent.history.undo(memory.branches.drop(branch, Ref("team"), reason="Five.").commit)
    memory.branches.park(branch, reason="Not now.")
    agent.branches.revive(branch)
    assert {one.reason for one in agent.branches.answers()} == {"Five.", "Not now."}
    assert all(change.refused for change in memory.branches.diff(branch).clean)
    memory.branches.merge(branch)
    assert "Not now." not in {one.reason for one in agent.branches.answers()}


def test_an_agent_may_lift_its_own_refusal(memory, agent):
    memory.branches.protect(False)
    branch = memory.branches.fork("mine").name
    save(memory, {"testing": TESTING, "team": "We are four.\n"}, branch)
    dropped = agent.branches.drop(branch, Ref("team"))
    agent.branches.park(branch)
    assert len(memory.branches.answers()) == 2
    agent.branches.revive(branch)
    agent.history.undo(dropped.commit)
    assert not memory.branches.answers()


@pytest.mark.parametrize(("take", "reasons"), [("trunk", ["Trunk's text was kept."]), ("branch", [])])
def test_taking_trunks_side_is_a_no(memory, agent, take, reasons):
    branch = propose(agent, oven=OVEN.replace("20", "90")).branch
    save(memory, {"oven": OVEN.replace("20", "25")})
    resolved = memory.branches.resolve(branch, [Resolution("oven", take)])
    assert [one.reason for one in agent.branches.answers()] == reasons
    assert bool(propose(agent, baking="Bake for 90 minutes.\n").refused) == bool(reasons)
    memory.history.undo(resolved.commit)
    assert not agent.branches.answers()


def test_a_change_that_trunk_has_made_too_is_not_refused(memory, agent):
    branch = propose(agent, oven=OVEN.replace("20", "90")).branch
    save(memory, {"oven": OVEN.replace("20", "90") + "\nLet it cool.\n"})
    memory.branches.resolve(branch, [Resolution("oven", "trunk")])
    assert not agent.branches.answers()


def test_a_thread_on_a_merged_branch_waits_for_nobody(memory, agent):
    branch = propose(agent, testing=TESTING).branch
    thread = memory.comments.start(branch, "Why?")
    memory.branches.merge(branch)
    assert thread_state(memory.comments.get(thread.id)) == "left open at the merge"
    merged = agent.branches.get(branch)
    assert (merged.waits_for, merged.your_turn, whose_turn(merged)) == ((), False, "")
