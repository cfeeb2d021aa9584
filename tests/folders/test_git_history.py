import os
import subprocess
from itertools import count

import pytest

from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit
from tests.folders.conftest import PRICING, rewrite, texts

FAQ = "".join(f"Answer {number}.\n" for number in range(8))


class Repo:
    def __init__(self, root):
        self.root, self.docs, self._days = root, root / "docs", count(1)
        self.docs.mkdir(parents=True)
        self.git("init", "-b", "main")

    def git(self, *arguments, author="nobody"):
        date = f"2020-01-{next(self._days) % 28 + 1:02}T12:00:00Z" if arguments[0] in ("commit", "merge") else ""
        people = {
            f"GIT_{who}_{what}": value
            for who in ("AUTHOR", "COMMITTER")
            for what, value in (("NAME", author), ("EMAIL", "a@example.com"), ("DATE", date))
        }
        subprocess.run(["git", *arguments], cwd=self.root, env=os.environ | people, check=True, capture_output=True)

    def commit(self, author, message, files):
        for path, text in files.items():
            (self.docs / path).unlink() if text is None else (self.docs / path).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-m", message, author=author)


@pytest.fixture
def repo(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit(
        "Ana", "Start", {"pricing.md": PRICING, "faq.md": FAQ, "old.md": "Old.\n", "../README.md": "Outside.\n"}
    )
    repo.git("switch", "-c", "pull-request")
    repo.commit("Bo", "Open later", {"pricing.md": PRICING.replace("nine", "ten")})
    repo.commit("Cy", "Rename the FAQ", {"faq.md": None, "help.md": FAQ + "More.\n"})
    repo.git("switch", "main")
    repo.commit("Ana", "Raise the price\n\nIt was time.", {"pricing.md": PRICING.replace("$12", "$15"), "old.md": None})
    repo.git("merge", "pull-request", "-m", "Merge pull request", author="Maintainer")
    return repo


def run(backend, folder):
    return import_folder(backend, folder, project="notes", git=True)


def authors(memory, page):
    blame = memory.history.blame(page)
    return [blame.commits[line].author for line in blame.lines]


@pytest.mark.parametrize("backend", ["sqlite", "postgres", "remote"], indirect=True)
def test_each_commit_keeps_its_author_date_and_message(backend, repo):
    (repo.docs / "draft.md").write_text("Not committed.\n")
    assert run(backend, repo.docs).history == 4
    memory = backend.memory("notes")
    assert texts(memory) == {file.stem: file.read_text() for file in repo.docs.iterdir()}
    assert authors(memory, "pricing") == ["Ana", "Ana", "Bo", "Ana", "Ana"]
    assert authors(memory, "help") == ["Ana"] * 8 + ["Cy"]
    (removal, first) = memory.history.log(where=LogFilter("old")).commits
    assert (removal.message, first.created_at) == ("Raise the price\n\nIt was time.", "2020-01-02T12:00:00.000Z")
    assert memory.pages.read("faq", at=first.hash).content == FAQ
    assert memory.verify().ok


@pytest.mark.parametrize("backend", ["sqlite", "postgres"], indirect=True)
def test_history_from_before_the_project_is_in_nobodys_inbox(backend, repo):
    run(backend, repo.docs)
    memory = backend.memory("notes")
    assert memory.inbox.list().total == 0
    backend.acting_as(Actor("claude", "mcp")).memory("notes").pages.save([Edit("new", "New.\n")], message="Add\n\nWhy.")
    repo.commit("Bo", "An old date, pushed late", {"late.md": "Late.\n"})
    run(backend, repo.docs)
    assert [(one.author, one.message) for one in memory.inbox.list().authors] == [
        ("Bo", "An old date, pushed late"),
        ("claude", "Add"),
    ]


@pytest.mark.parametrize("source", ["the same folder", "a shallow clone"])
def test_a_second_run_adds_only_what_is_new_and_keeps_the_memorys_edits(backend, repo, tmp_path, source):
    run(backend, repo.docs)
    memory = backend.memory("notes")
    assert run(backend, repo.docs).history == 0
    rewrite(memory, "pricing", "Ana", "Eve")
    repo.commit("Di", "Raise it again", {"pricing.md": PRICING.replace("nine", "ten").replace("$12", "$18")})
    folder = repo.docs
    if source == "a shallow clone":
        repo.git("clone", "--depth", "1", repo.root.as_uri(), tmp_path / "clone")
        folder = tmp_path / "clone" / "docs"
    assert not run(backend, folder).conflicts
    assert texts(memory)["pricing"] == "It costs $18.\n\nWe open at ten.\n\nAsk Eve.\n"
    assert authors(memory, "help") == ["Ana"] * 8 + ["Cy"]
    assert source == "a shallow clone" or authors(memory, "pricing")[0] == "Di"


def test_a_draft_that_an_editor_renames_before_its_merge_stays_its_writers(backend, repo):
    repo.git("switch", "-c", "idea")
    repo.commit("Bo", "Draft it", {"nnnn-idea.md": "One.\nTwo.\nThree.\nFour.\n"})
    repo.commit("Editor", "Number it", {"nnnn-idea.md": None, "0042-idea.md": "One.\nTwo.\nThree.\nFour.\nOK.\n"})
    repo.git("switch", "main")
    repo.git("merge", "--no-ff", "idea", "-m", "Merge", author="Maintainer")
    run(backend, repo.docs)
    assert authors(backend.memory("notes"), "0042-idea") == ["Bo"] * 4 + ["Editor"]


def test_history_can_follow_a_plain_import(backend, repo):
    import_folder(backend, repo.docs, project="notes")
    memory = backend.memory("notes")
    rewrite(memory, "pricing", "Ana", "Eve")
    before = texts(memory)
    assert not run(backend, repo.docs).conflicts
    assert texts(memory) == before


def test_a_secret_in_an_old_commit_is_masked(backend, repo):
    token = f"ghp_{'x7Kq2mZp9Lw4' * 3}"
    repo.commit("Bo", f"Add {token}", {"keys.md": f"Use {token}\n"})
    repo.commit("Bo", "Take it out", {"keys.md": "Use the vault.\n"})
    assert not run(backend, repo.docs).refused
    memory = backend.memory("notes")
    first = memory.history.log(where=LogFilter("keys")).commits[-1]
    assert (first.message, memory.pages.read("keys", at=first.hash).content) == ("Add [masked]", "Use [masked]\n")


def test_an_older_checkout_or_no_repository_is_refused(backend, repo, make_folder):
    with pytest.raises(InvalidInput, match="leave out --git"):
        run(backend, make_folder({"a.md": "A.\n"}))
    assert backend.projects().total == 0
    run(backend, repo.docs)
    repo.git("checkout", "HEAD~1")
    with pytest.raises(Refused, match="older commit"):
        run(backend, repo.docs)
