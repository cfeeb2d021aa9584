"""Real git repos, with the real hooks, around one memory."""

import json
import os
import subprocess
import time
from contextlib import chdir
from itertools import count

from filelock import FileLock

from tests.cli.harness import run

_names = count()


class Repo:
    def __init__(self, path):
        self.path = path

    @classmethod
    def new(cls, path, readme="# Atlas\n\nMaps for field teams. It works offline.\n"):
        path.mkdir(parents=True)
        repo = cls(path)
        repo.git("init", "-q", "-b", "main")
        if readme:
            repo.commit("Start", "README.md", readme)
        return repo

    def clone(self, name):
        self.git("clone", "-q", ".", str(self.path.parent / name))
        return Repo(self.path.parent / name)

    def git(self, *arguments, check=True, **environment):
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, env=os.environ | environment, capture_output=True, encoding="utf-8"
        )
        assert not check or done.returncode == 0, done.stderr
        return done.stdout.strip() if check else done

    def commit(self, message, name=None, text=None, *options, **environment):
        file = self.path / (name or f"file-{next(_names)}.txt")
        file.parent.mkdir(exist_ok=True)
        file.write_bytes((text or f"{message}\n").encode())
        self.git("add", "-A")
        self.git("commit", "-q", "-m", message, *options, **environment)
        return self.git("rev-parse", "HEAD")

    def hook(self, name, text, folder=".git/hooks"):
        file = self.path / folder / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(text.encode())
        file.chmod(0o755)
        return file

    def run(self, *arguments):
        with chdir(self.path):
            return run(*arguments)

    def json(self, *arguments):
        done = self.run(*arguments, "--json")
        assert done.status == 0, done
        return json.loads(done.out)

    @property
    def state(self):
        return (self.path / self.git("rev-parse", "--git-common-dir")).resolve() / "innernet"

    def settle(self):
        """Wait for the hooks' background jobs."""
        state, deadline = self.state, time.monotonic() + 120
        while any((state / "events").iterdir()):
            assert time.monotonic() < deadline, "the hook's job did not run"
            time.sleep(0.02)
        with FileLock(state / "sync.lock"):
            pass

    def files(self):
        return {
            file.relative_to(self.path).as_posix(): file.read_bytes()
            for file in self.path.rglob("*")
            if file.is_file() and (".git" not in file.parts or "hooks" in file.parts or file.name == "config")
        }


def captures(repo):
    """Oldest first, once the hooks are done."""
    repo.settle()
    return repo.json("captures", "-n", "1000", "--project", "atlas")["captures"][::-1]


def subjects(repo):
    return [capture["content"].partition("\n")[0] for capture in captures(repo)]


def page(repo, name):
    repo.settle()
    return repo.run("show", name, "--project", "atlas").out
