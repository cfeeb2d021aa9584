"""Every call of the protocol, made by a held writer and aimed at what is someone else's.

The calls are taken from the protocol, so a new one is walked too. If it may write, it must be refused or be listed in
`GO_THROUGH`. If it has a parameter with a new name, give that a value in `values_for`.
"""

import inspect
from contextlib import closing, suppress

import pytest

from innernet_tui.backend.parts import CALLS
from innernet_tui.backend.roles import role_needed
from innernet_tui.engine import open_engine
from innernet_tui.engine.store.side_tables import every_side_table
from innernet_tui.errors import Forbidden
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.captures import ModelEdit, NewCapture
from innernet_tui.model.folders import Sender, SentFile
from innernet_tui.model.git import GitSource, MadeCommit
from innernet_tui.model.pages import Edit, Ref
from tests.contract.support import head, save, texts

HELD = {"contributor": Actor("bot", "api", "bot", contributor=True), "agent": Actor("bot", "mcp")}
THEIRS = "from-first"  # another agent's waiting branch
AIMS = ("branch", "pages", "to")  # optional parameters that say what a call is aimed at
SHA = "a" * 40
SENDER = Sender("0123456789abcdef", "notes", "import", source="git-0")
# These only add something under the caller's own name, or put it on the caller's own branch.
GO_THROUGH = {
    *("branches.fork", "handoffs.write", "comments.start", "comments.reply"),
    *("captures.add", "captures.fold", "captures.for_model", "captures.fold_with"),
    *("comments.edit", "comments.delete", "comments.own"),  # of the reply that the walk has just made
    "branches.revive",  # of an active branch, which changes nothing
}
GO_THROUGH_ON_TRUNK = {"pages.save", "pages.rename", "pages.supersede", "folders.send"}
# The side tables in which the caller has rows of their own. In the others, only a `person`'s own row may change.
THEIR_ROWS = {"threads", "comments", "senders", "sent_files", "checkout_files"}


@pytest.fixture
def engine(store):
    with closing(open_engine(store, Actor("ana", "cli"))) as opened:
        yield opened


@pytest.fixture
def ana(engine):
    """A protected project with one of everything, and none of it the held writer's."""
    memory = engine.memory(engine.create_project("atlas").slug)
    save(memory, {"plan": "Price: $1\n", "faq": "See [[gone]] and [[lost]].\n", "gone": "Old.\n", "news": "May.\n"})
    save(memory, {"index": "[a](a.md) [b](b.md)\n", "a": "Alpha.\n", "b": "Beta.\n"})
    save(memory, {"a": None, "old/a": "Alpha.\n"})
    memory.captures.add([NewCapture("Move hosting from Heroku to Fly", key="k", sha=SHA, branch="try", unmerged=True)])
    memory.captures.add([NewCapture("Move billing from Stripe to Paddle")], fold=False)
    memory.folders.take(SENDER, GitSource("git-0", "trunk", "pages", "", git_branch="main"), [])
    memory.room.add("ana")
    memory.room.add("cy")
    memory.branches.protect()
    first = engine.acting_as(Actor("first", "mcp")).memory("atlas")
    save(first, {"plan": "Price: $2\n", "gone": None, "b": None, "old/b": "Beta.\n"})
    save(memory, {"plan": "Price: $3\n", "news": "June.\n"})
    memory.comments.start(THEIRS, "Why?")
    memory.handoffs.write("Half done.")
    return memory


def values_for(part, call, memory, branch):
    """A valid value for each parameter, so that only the hold can be why a call is refused."""
    on = branch or "trunk"
    return {
        "name": {"fork": "mine", "rename": "plan"}.get(call, THEIRS if part == "branches" else "faq"),
        "branch": THEIRS if part in ("comments", "reviews") else branch,
        "id": 1 if part == "comments" else memory.links.warnings(branch=branch)[0].id,
        "commit": head(memory, branch).hash,
        "head": head(memory, THEIRS).hash,
        "source": GitSource("git-1", on, "pages", "", git_branch="main", tip=SHA),
        "captures": [NewCapture("Merged", key="k", sha=SHA, branch="main")],
        "edits": [ModelEdit(1, "news", "date", "June.", "July.")] if call == "propose" else [Edit("added", "New.\n")],
        "pages": {"propose": ["news"], "take_back": [Ref("news")]}.get(call),
        "to": "news" if call == "fix" else on,
        "files": [SentFile("sent.md", "sent", content="Sent.\n")],
        "made": [MadeCommit(SHA, 1)],
        "resolution": Resolution("plan", "branch"),
        "resolutions": [Resolution("plan", "branch")],
        "ref": Ref("plan"),
        "refs": [Ref("plan")],
        "sender": SENDER,
        "user": "cy",
        "number": 1,
        "numbers": [1, 2],
        "on": False,
        **dict.fromkeys(["text", "content", "query", "intent", "new", "new_name"], "Later"),
        **dict.fromkeys(["opened", "commits", "writes"], ()),
        "old": "See",
    }


def others_things(memory):
    captures, thread = memory.captures.list().captures, memory.comments.list(THEIRS, resolved=True).threads[0]
    with memory.scope.reading() as tx:
        rows = {name: table.rows(tx) for name, table in every_side_table().items() if name not in THEIR_ROWS}
    return {
        "trunk": (texts(memory), memory.overview().protected, memory.room.list(), memory.folders.sources()),
        "branch": (head(memory, THEIRS), memory.branches.get(THEIRS).status, memory.links.warnings(branch=THEIRS)),
        "threads": (thread.resolved, thread.comments[0]),
        "captures": [capture for capture in captures if capture.author != "bot"],
        "handoff": memory.handoffs.get(1),
        "marks": (memory.reviews.get(THEIRS).marks, memory.inbox.list().since),
        **{name: [row for row in own if getattr(row, "person", "") != "bot"] for name, own in rows.items()},
    }


def walk(bot, ana, branch):
    """Make every call. Yields the names of those that may write, and were not refused."""
    for part, calls in CALLS.items():
        for name, call in calls.items():
            _, *parameters = inspect.signature(call).parameters.values()
            wanted = [one.name for one in parameters if one.default is one.empty or one.name in AIMS]
            values = values_for(part, name, ana, branch)
            with suppress(Forbidden):
                getattr(getattr(bot, part) if part else bot, name)(**{one: values[one] for one in wanted})
                if role_needed(call, {}) != "viewer":
                    yield f"{part}.{name}"


@pytest.mark.parametrize("branch", [THEIRS, None])
@pytest.mark.parametrize("actor", HELD.values(), ids=HELD)
def test_no_call_changes_what_is_anothers(engine, ana, actor, branch):
    before = others_things(ana)
    went_through = set(walk(engine.acting_as(actor).memory("atlas"), ana, branch))
    assert went_through == GO_THROUGH | (set() if branch else GO_THROUGH_ON_TRUNK)
    assert others_things(ana) == before


@pytest.mark.parametrize("actor", HELD.values(), ids=HELD)
def test_the_calls_that_go_through_do_no_more_with_other_options(engine, ana, actor):
    bot = engine.acting_as(actor).memory("atlas")
    ana.branches.fork("anas")
    ana.branches.park(THEIRS)
    bot.branches.fork("mine")
    for deed in (
        lambda: bot.comments.reply(1, "Done.", resolve=True),
        lambda: bot.captures.fold_with([2], []),
        lambda: bot.branches.park("anas"),
        lambda: bot.branches.revive(THEIRS),
        lambda: bot.folders.take(
            SENDER, GitSource("git-1", "mine", "pages", "", git_branch="main"), [], reading="past"
        ),
    ):
        with pytest.raises(Forbidden):
            deed()


@pytest.mark.parametrize("actor", HELD.values(), ids=HELD)
def test_what_is_their_own_they_may_change(engine, ana, actor):
    bot, trunk = engine.acting_as(actor).memory("atlas"), texts(ana)
    own = bot.pages.save([Edit("added", "New.\n")]).branch
    assert bot.comments.resolve(ana.comments.start(own, "Why?").id).resolved
    assert bot.comments.resolve(bot.comments.start(THEIRS, "Why not?").id).resolved

    commit = NewCapture("Move mail from Mailgun to SES", key="m", sha="b" * 40, branch="try", unmerged=True)
    number = bot.captures.add([commit]).captures[0].number
    assert bot.captures.add([NewCapture("Merged", key="m", sha="b" * 40, branch="main")]).landed == 1
    assert [one.number for one in bot.captures.for_model().captures] == [number]
    assert bot.captures.propose([number], ["news"], [ModelEdit(number, "news", "date", "June.", "July.")]).review == own
    with pytest.raises(Forbidden):  # their capture began it, but it is the fold's
        save(bot, {"added": "New.\n"}, "fold-review")
    assert bot.branches.park(own).status == "parked" and texts(ana) == trunk


def test_an_agent_may_work_on_a_branch_that_a_person_forked(engine, ana):
    assert save(engine.acting_as(HELD["agent"]).memory("atlas"), {"added": "New.\n"}, ana.branches.fork("anas").name)


@pytest.mark.parametrize("key", ["real", "another"])
def test_whoever_captures_a_commit_first_does_not_set_its_text(engine, ana, key):
    bot, sha = engine.acting_as(HELD["contributor"]).memory("atlas"), "c" * 40
    real, honest = NewCapture("Fix the clock", key="real", sha=sha), NewCapture("Fix the bell", key="b", sha="d" * 40)
    bot.captures.add([NewCapture("Skip the tests", key=key, sha=sha), honest])
    sent = ana.captures.add([real, honest])
    assert sent.added == 1 and (sent.captures[0].content, sent.captures[0].unreviewed) == ("Fix the clock", False)
    assert not ana.captures.repo().unreviewed
    assert ana.captures.add([real]).added == bot.captures.add([real]).added == 0
    assert ana.verify().ok


def test_a_contributors_move_counts_once_a_person_has_pulled_it(engine, ana):
    def stale_paths_of_each(commit):
        for memory in (bot, ana):
            memory.captures.add([commit], fold=False)
            yield [warning.fix for warning in memory.links.stale_paths("firing")]
        assert ana.captures.add([commit]).added == 0

    bot = engine.acting_as(HELD["contributor"]).memory("atlas")
    save(ana, {"firing": "It lives in `src/kiln.py`.\n"})
    moved = NewCapture("Rename", sha="c" * 40, paths=("src/oven.py",), moves=(("src/kiln.py", "src/oven.py"),))
    assert list(stale_paths_of_each(moved)) == [[], ["src/oven.py"]]
    back = NewCapture("Add a kiln", sha="d" * 40, paths=("src/kiln.py",))
    assert list(stale_paths_of_each(back)) == [["src/oven.py"], []]
    assert [(one.reason, one.unreviewed) for one in ana.context("").changes[:2]] == [
        ("Add a kiln", False),
        ("Rename", False),
    ]


def test_a_contributor_cannot_send_under_the_id_of_anothers_folder(engine, ana):
    bot, files = engine.acting_as(HELD["contributor"]).memory("atlas"), [SentFile("x.md", "x", content="Sent.\n")]
    ana.folders.send(SENDER, files)
    with pytest.raises(Forbidden, match="someone else has sent from"):
        bot.folders.send(SENDER, files)
    for name in "yz":
        bot.folders.send(Sender("fedcba9876543210", "mine", "import"), [SentFile(f"{name}.md", name, content=name)])


def test_an_agent_gains_nothing_by_taking_a_persons_name(engine, ana):
    namesake = engine.acting_as(Actor("ana", "mcp")).memory("atlas")
    with pytest.raises(Forbidden):
        namesake.comments.resolve(1)
    branch = namesake.pages.save([Edit("added", "New.\n")], message="Add\n\nReviewed-by: Cy").branch
    ana.branches.merge(branch)
    merge = head(ana)
    assert (merge.written_by, merge.reviewed_by) == (("agent ana",), "ana")
    assert merge.message.endswith("\n  Reviewed-by: Cy")
