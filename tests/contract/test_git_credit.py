"""What the log, blame and the inbox say of git's commits, and naming a commit by git's hash."""

import pytest

from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.git import MadeCommit
from innernet_tui.model.log import GitCommit, LogFilter
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import PRICING, rewrite, someone_else
from tests.folders.team import Team


@pytest.fixture
def team(backend, tmp_path):
    return Team(backend, tmp_path, {"pricing": PRICING, "faq": "Who?\n\nWhy?\n"})


@pytest.fixture
def dana(team):
    clone = team.clone("dana")
    clone.sync()
    return clone


@pytest.fixture
def person(team, request):
    """Gives the backend as someone else, who on a server is an editor."""

    def named(name):
        if team.backend.is_local:
            return team.backend.acting_as(Actor(name, "cli"))
        backend = request.getfixturevalue("sqlite_server").backend(name)
        team.memory.room.add(name, role="editor")
        return backend

    return named


def inbox_of(backend):
    return [(author.author, author.message) for author in backend.memory("notes").inbox.list().authors]


def writer_of(team, page, words, **where):
    blame = team.memory.history.blame(page, **where)
    (line,) = [at for at, line in enumerate(blame.page.content.splitlines()) if words in line]
    return blame.commits[blame.lines[line]]


def messages(team, **where):
    return [commit.message for commit in team.memory.history.log(where=LogFilter(**where)).commits]


def test_a_pulled_commit_has_gits_hash_and_answers_to_it(team, dana):
    team.robin.edit("pricing", "$12", "$13")
    sha = team.robin.push("Raise the price\n\nCosts rose.")
    dana.pull()
    dana.sync()
    history = team.memory.history
    rewrite(team.memory, "pricing", "nine", "ten")

    commit = writer_of(team, "pricing", "$13")
    assert commit.git == (GitCommit(sha, "Raise the price", is_published=True),)
    assert history.commit(sha) == history.commit(sha[:7].upper()) == commit == history.log().commits[1]
    assert history.log(where=LogFilter(text=sha[:7])).commits == (commit,)
    assert history.log(where=LogFilter(text=commit.hash[:7])).commits == (commit,)
    assert team.memory.pages.read("pricing", at=sha[:7]).content == PRICING.replace("$12", "$13")
    assert [patch.change.name for patch in history.patches(sha).patches] == ["pricing"]
    history.undo(sha[:7])
    assert team.memory.pages.read("pricing").content == PRICING.replace("nine", "ten")


def test_an_edit_that_is_pushed_later_gains_gits_message(team, dana):
    dana.edit("pricing", "nine", "noon")
    dana.sync()
    assert writer_of(team, "pricing", "noon").git == ()
    sha = dana.push("12 hours, after INC-412")
    dana.sync()
    commit = writer_of(team, "pricing", "noon")
    assert commit.git == (GitCommit(sha, "12 hours, after INC-412", is_published=True),)
    assert messages(team, text="inc-412") == messages(team, text="INC-412", page="pricing") == [commit.message]


def test_one_commit_that_came_back_in_two_gives_each_page_its_own(team, dana):
    dana.edit("pricing", "nine", "noon")
    dana.edit("faq", "Why?", "When?")
    dana.sync()
    dana.git("commit", "-qm", "Open later", "pricing.md")
    first = dana.git("rev-parse", "HEAD")
    second = dana.push("Ask when")
    dana.sync()
    assert {git.sha for git in team.memory.history.log().commits[0].git} == {first, second}
    assert [git.sha for git in writer_of(team, "pricing", "noon").git] == [first]
    assert [git.sha for git in writer_of(team, "faq", "When?").git] == [second]
    with pytest.raises(InvalidInput, match="only a part"):
        team.memory.history.undo(first)


def test_a_git_commit_that_holds_two_names_the_last_and_shows_both(team, dana):
    dana.edit("pricing", "$12", "$13")
    dana.sync()
    team.memory.pages.save([Edit("other", "Unrelated.\n")])
    dana.edit("pricing", "Ana", "Bo")
    dana.sync()
    dana.git("commit", "-qm", "Both", "pricing.md")
    dana.git("push", "-q")
    dana.sync()
    sha, history = dana.git("rev-parse", "HEAD"), team.memory.history
    assert history.commit(sha) == history.log().commits[0]
    (patch,) = history.patches(sha).patches
    assert (patch.before.content, patch.after.content) == (PRICING, dana.read("pricing"))
    with pytest.raises(InvalidInput, match=f"holds 2 commits of the memory: .*{history.commit(sha).hash[:8]}"):
        history.undo(sha)


def test_a_merged_line_has_the_commit_that_was_made_until_one_is_published(team, dana):
    dana.sync(commit_to="memory")
    agent = someone_else(team.backend)
    agent.branches.fork("later")
    rewrite(agent, "pricing", "nine", "ten", branch="later")
    merge = team.memory.branches.merge("later", message="Open at ten").commit
    dana.sync()
    made = dana.git("rev-parse", "memory")
    line = writer_of(team, "pricing", "ten")
    assert (line.trigger, line.git) == ("mcp", (GitCommit(made, "Open at ten", is_published=False),))

    dana.git("merge", "-q", "--squash", "memory")
    squashed = dana.push("Hours (#7)")
    dana.sync()
    assert writer_of(team, "pricing", "ten").git == (GitCommit(squashed, "Hours (#7)", is_published=True),)
    assert team.memory.history.commit(made).hash == team.memory.history.commit(squashed).hash == merge


def test_only_the_last_commit_that_was_made_is_shown_and_each_still_names_it(team, dana):
    shas = ["b" * 40, "a" * 40, "c" * 40]
    for sha in shas:
        team.memory.folders.remember_commits([MadeCommit(sha, 2)])
        assert [git.sha for git in team.memory.history.commit(shas[0]).git] == [sha]


@pytest.mark.parametrize("deed", [("rm", "-q", "faq.md"), ("mv", "faq.md", "help.md")])
def test_a_removal_or_a_rename_that_is_pushed_later_gains_gits_hash(team, dana, deed):
    dana.git(*deed)
    synced = dana.sync().commit
    sha = dana.push("Tidy up")
    dana.sync()
    newest = team.memory.history.log().commits[0]
    assert (newest.hash, newest.git) == (synced, (GitCommit(sha, "Tidy up", is_published=True),))


def test_our_own_hash_wins_and_two_of_gits_need_more_digits(team, dana):
    history = team.memory.history
    newest, oldest = history.log().commits
    free = next(start for start in ("aaaa", "bbbb", "cccc") if start not in (newest.hash[:4], oldest.hash[:4]))
    shas = (newest.hash[:8].ljust(40, "0"), free.ljust(40, "0"), free.ljust(64, "1"))
    team.memory.folders.remember_commits([MadeCommit(sha, 1) for sha in shas])
    assert history.commit(newest.hash[:8]).hash == newest.hash
    with pytest.raises(InvalidInput, match="More than one of git's commits"):
        history.commit(free)
    assert history.commit(shas[2]).hash == oldest.hash
    with pytest.raises(NotFound):
        history.commit(free + "2")


@pytest.fixture
def late(team):
    """History that was imported after the pages, and after an edit and a rename in the memory."""
    robin = team.robin
    robin.edit("pricing", "$12", "$13")
    robin.write(old="Gone soon.\n")
    robin.push("Raise the price")
    robin.git("mv", "pricing.md", "prices.md")
    robin.write(old=None)
    robin.push("Tidy up")
    dana = team.clone("dana")
    dana.sync()
    rewrite(team.memory, "prices", "Ana", "Bo")
    team.memory.pages.rename("prices", "plans")
    team.memory.pages.save([Edit("prices", "It costs $13.\n")], message="Another page")
    import_folder(dana.backend, dana.folder, project="notes", git=True)
    return team


PAST = ["Tidy up", "Raise the price", "Start"]


def test_blame_reads_on_into_history_that_came_late(late):
    assert writer_of(late, "plans", "$13").message == "Raise the price"
    assert writer_of(late, "plans", "nine").message == "Start"
    assert writer_of(late, "plans", "nine").author.startswith("Robin")
    assert writer_of(late, "plans", "Bo").branch == "trunk"
    assert writer_of(late, "prices", "$13").message == "Another page"
    late.memory.branches.fork("draft")
    assert writer_of(late, "plans", "$13", branch="draft").message == "Raise the price"


def test_the_log_reads_on_into_it_too(late):
    history = late.memory.history
    assert messages(late)[-3:] == messages(late, author="robin") == messages(late, page="plans")[3:] == PAST
    assert messages(late, page="prices") == ["Another page"]
    assert messages(late, page="old") == PAST[:2]
    start = history.log().commits[-1]
    assert late.memory.pages.read("pricing", at=start.git[0].sha).content == PRICING
    assert history.patches(start.hash, page=Ref("plans", "dimension")).patches[0].after.content == PRICING
    with pytest.raises(Refused, match="before the memory followed git"):
        history.undo(start.hash)


def test_paging_and_totals_span_both(late):
    log = late.memory.history.log
    for where in (None, LogFilter(page="plans"), LogFilter(text="e"), LogFilter(author="robin")):
        whole = log(where=where).commits
        for limit in (1, 2, 4):
            batches = [log(where=where, limit=limit)]
            while batches[-1].next:
                batches.append(log(where=where, limit=limit, cursor=batches[-1].next))
            assert tuple(commit for batch in batches for commit in batch.commits) == whole
            assert {batch.total for batch in batches} == {len(whole)}
        cursor = log(where=where, limit=1).next
        for skip in range(len(whole) + 1):
            assert log(where=where, skip=skip, limit=2).commits == whole[skip : skip + 2]
            assert log(where=where, cursor=cursor, skip=skip, limit=2).commits == whole[skip + 1 : skip + 3]


def test_it_verifies_and_outlasts_a_backup(late):
    assert late.memory.verify().problems == ()
    late.backend.restore(late.memory.backup(), slug="copy")
    assert late.backend.memory("copy").history.log() == late.memory.history.log()


def test_it_is_nobodys_work(late, person):
    assert late.memory.branches.list().total == 0
    assert "Robin" not in [author for author, _ in inbox_of(person("ana"))]


def test_every_plain_import_gains_its_authors_but_a_line_written_here_first_keeps_its_own(team):
    robin = team.robin
    import_folder(team.backend, robin.folder, project="notes")
    rewrite(someone_else(team.backend), "pricing", "Ana", "Bo")
    robin.edit("pricing", "$12", "$13")
    robin.push("Raise the price")
    import_folder(team.backend, robin.folder, project="notes")
    robin.edit("pricing", "Ana", "Bo")
    robin.push("Take the agent's line")
    import_folder(team.backend, robin.folder, project="notes", git=True)
    assert writer_of(team, "pricing", "$13").message == "Raise the price"
    assert writer_of(team, "pricing", "Bo").trigger == "mcp"


def test_a_pulled_commit_is_news_to_all_but_its_author_whoever_took_it_in(team, dana, person):
    robin, dana.backend = person("robin"), person("dana")
    for backend in (robin, dana.backend):
        backend.memory("notes").inbox.catch_up()
    team.robin.edit("pricing", "$12", "$13")
    team.robin.push("Raise the price")
    dana.pull()
    dana.sync()
    author = "Robin" if team.backend.is_local else "Robin, via dana"
    assert inbox_of(dana.backend) == [(author, "Raise the price")]
    assert inbox_of(robin) == []


@pytest.mark.parametrize("is_new_project", [True, False])
def test_a_pulled_commit_is_news_whatever_its_date_and_imported_history_is_not(team, is_new_project):
    dana = team.clone("dana")
    if not is_new_project:
        dana.backend.create_project("notes", edits=[Edit("own", "Mine.\n")])
    import_folder(dana.backend, dana.folder, project="notes", git=True)
    assert inbox_of(dana.backend) == []
    team.robin.edit("pricing", "$12", "$13")
    team.robin.push("Written long before the project")
    dana.pull()
    dana.sync()
    listed = dana.backend.memory("notes").inbox.list()
    assert (listed.commits, [one.change.name for one in listed.changes]) == (1, ["pricing"])
