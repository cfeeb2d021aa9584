"""A team's handbook: a bare origin, and clones of it that people work in."""

import os
import subprocess
from itertools import count

from innernet_tui.folders.sync_folder import folder_status, sync_folder
from innernet_tui.model.actors import Actor
from tests.folders.conftest import link_to

_seconds = count(1_700_000_000, 60)


def git(place, *arguments, check=True, **variables):
    date = f"{next(_seconds)} +0000"
    variables = {"GIT_AUTHOR_DATE": date, "GIT_COMMITTER_DATE": date, "GIT_EDITOR": "true"} | variables
    done = subprocess.run(["git", *arguments], cwd=place, env=os.environ | variables, capture_output=True, text=True)
    assert not (check and done.returncode), done.stdout + done.stderr
    return done.stdout.strip() if check else done.returncode == 0


class Clone:
    """`folder` is where its pages are."""

    def __init__(self, team, name, root):
        self.name, self.root, self.folder = name, root, root / team.prefix
        self.backend = team.backend.acting_as(Actor(name, "cli"))
        self.link = link_to(self.backend, self.folder)
        self.git("config", "user.name", name)
        self.git("config", "user.email", f"{name.lower()}@example.com")

    def git(self, *arguments, **options):
        return git(self.root, *arguments, **options)

    def read(self, name):
        return (self.folder / f"{name}.md").read_text()

    def write(self, **pages):
        for name, text in pages.items():
            file = self.folder / f"{name}.md"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.unlink() if text is None else file.write_text(text)

    def edit(self, name, old, new):
        assert old in self.read(name)
        self.write(**{name: self.read(name).replace(old, new)})

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-qm", message)
        return self.git("rev-parse", "HEAD")

    def push(self, message):
        sha = self.commit(message)
        self.git("push", "-q", "origin", "HEAD")
        return sha

    def pull(self, *options):
        self.git("pull", "-q", *(options or ["--no-rebase"]))

    @property
    def is_clean(self):
        return self.git("status", "--porcelain") == ""

    def sync(self, git_branch=None, **options):
        self.link = self.link._replace(**options)
        return sync_folder(self.backend, self.link, git_branch=git_branch, ask=lambda doubt: None)

    def status(self):
        return folder_status(self.backend, self.link)


class Team:
    def __init__(self, backend, root, pages, prefix=""):
        self.backend, self.root, self.prefix, self.origin = backend, root, prefix, root / "origin.git"
        self.memory = backend.memory("notes")
        git(root, "init", "-q", "--bare", "-b", "main", "origin.git")
        git(self.origin, "config", "uploadpack.allowFilter", "true")
        self.robin = self.clone("Robin")
        self.robin.git("symbolic-ref", "HEAD", "refs/heads/main")
        self.robin.write(**pages)
        self.robin.commit("Start")
        self.robin.git("push", "-qu", "origin", "main")

    def clone(self, name, *options):
        git(self.root, "clone", "-q", *options, self.origin.as_uri(), name)
        return Clone(self, name, self.root / name)

    def log(self, **options):
        return [(commit.author, commit.message) for commit in self.memory.history.log(**options).commits]

    def author_of(self, page, words):
        blame = self.memory.history.blame(page)
        (line,) = [at for at, line in enumerate(blame.page.content.splitlines()) if words in line]
        return blame.commits[blame.lines[line]].author
