"""Building the benchmark memories and their git twins, once, in a cache outside the repository."""

import fcntl
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from benchmarks import content
from benchmarks.content import PROJECT, Fork, Handoff, Save, Size
from innernet_tui import engine
from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit

ACTOR = Actor(content.AUTHORS[0], "cli")
# The user's own settings and hooks would make git's figures theirs.
GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{who}_NAME": ACTOR.author for who in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{who}_EMAIL": "bench@example.invalid" for who in ("AUTHOR", "COMMITTER")},
}

_START, _STEP = 1_700_000_000, 60  # seconds
_CONTENT = [Path(content.__file__)]
_SCHEMA = sorted(Path(engine.__file__).parent.rglob("*.sql"))


def git(repo: Path, *arguments: str) -> str:
    environment = os.environ | GIT_ENVIRONMENT
    return subprocess.run(
        ["git", *arguments], cwd=repo, env=environment, check=True, stdout=subprocess.PIPE
    ).stdout.decode()


def store(cache: Path, size: Size) -> Path:
    return _cached(cache / size.name / "ours", size, _build_store, _CONTENT + _SCHEMA) / "memory.db"


def repo(cache: Path, size: Size) -> Path:
    return _cached(cache / size.name / "git", size, _build_repo, _CONTENT) / "repo"


def _cached(folder: Path, size: Size, build: Callable[[Path, Size], None], sources: list[Path]) -> Path:
    """Built anew when one of its `sources` has changed."""
    recipe = f"{zlib.crc32(b''.join(source.read_bytes() for source in sources)):08x}"
    stamp = folder / "recipe"
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (stamp.exists() and stamp.read_text() == recipe):
            print(f"Building {folder} ...", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            build(folder, size)
            stamp.write_text(recipe)
    return folder


def _build_store(folder: Path, size: Size) -> None:
    now = _START
    with closing(open_engine(folder / "memory.db", ACTOR, clock=lambda: now * 1000)) as backend:
        memories = {author: backend.acting_as(Actor(author, "cli")).memory(PROJECT) for author in content.AUTHORS}
        memory = memories[ACTOR.author]
        backend.create_project(PROJECT)
        for event in content.history(size):
            now += _STEP
            match event:
                case Fork(branch):
                    memory.branches.fork(branch)
                case Handoff(text):
                    memory.handoffs.write(text)
                case Save(branch, author, message, pages):
                    edits = [Edit(name, text) for name, text in pages.items()]
                    memories[author].pages.save(edits, branch=branch, message=message)
        memory.search(content.rare_word(0))  # builds the search index, which counts in the size on disk


def _build_repo(folder: Path, size: Size) -> None:
    git(folder, "init", "--quiet", "--initial-branch=main", "repo")
    path = folder / "repo"
    command = ["git", "fast-import", "--quiet"]
    with subprocess.Popen(command, cwd=path, env=os.environ | GIT_ENVIRONMENT, stdin=subprocess.PIPE) as importer:
        assert importer.stdin
        importer.stdin.writelines(_fast_import(size))
    if importer.returncode:
        raise subprocess.CalledProcessError(importer.returncode, command)
    git(path, "config", "gc.auto", "0")
    git(path, "repack", "-adfq", "--threads=1")  # fast-import's own deltas are poor
    git(path, "pack-refs", "--all")
    git(path, "commit-graph", "write", "--reachable", "--changed-paths", "--no-progress")
    git(path, "checkout", "--quiet", "--force", "main")


def _fast_import(size: Size) -> Iterator[bytes]:
    def data(text: str) -> bytes:
        return b"data %d\n%b\n" % (len(text.encode()), text.encode())

    trunk = 0
    for mark, event in enumerate(content.history(size), 1):
        match event:
            case Fork(branch):
                yield f"reset refs/heads/{branch}\nfrom :{trunk}\n\n".encode()
            case Save(branch, author, message, pages):
                who = f"{author} <{author}@example.invalid> {_START + mark * _STEP} +0000"
                yield f"commit refs/heads/{branch or 'main'}\nmark :{mark}\ncommitter {who}\n".encode() + data(message)
                for name, text in pages.items():
                    yield f"M 644 inline {name}.md\n".encode() + data(text)
                trunk = trunk if branch else mark
