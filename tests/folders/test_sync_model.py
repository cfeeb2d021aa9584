"""Two folders and a writer work at random, and syncs are killed at random. Every line is written once.

In the end all three agree, and they hold each line that nobody removed, once, and no line that someone removed.
That holds also where an editor saves text that it opened before the last sync, and where a file turns up empty.
"""

import os
import random
from contextlib import suppress
from itertools import count
from pathlib import Path

import pytest

from innernet_tui.errors import AlreadyExists, Refused
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import link_to, someone_else, texts

SEEDS = range(int(os.environ.get("SYNC_SEEDS", "12")))
NAMES = ["a", "b", "c", "d", "sub/e", "sub/f"]
STEPS = 45


def read(file):
    return file.read_text("utf-8-sig")


class Killed(BaseException):
    pass


class World:
    def __init__(self, backend, root, seed, monkeypatch):
        self.backend, self.random, self.monkeypatch = backend, random.Random(seed), monkeypatch
        self.numbers, self.written, self.removed, self.may_return = count(), set(), set(), set()
        backend.create_project("notes", edits=[Edit(name, self.new_text()) for name in ["anchor", *NAMES[:3]]])
        self.memory = someone_else(backend)
        self.killed, self.typed = set(), set()
        self.folders = [root / "ana", root / "bo"]
        for folder in self.folders:
            self.sync(folder)

    def new_line(self):
        line = "- " + " ".join(f"w{self.random.getrandbits(24):x}" for _ in range(3)) + f" n{next(self.numbers)}\n"
        self.written.add(line)
        return line

    def new_text(self):
        return "".join(self.new_line() for _ in range(6))

    def edited(self, text):
        lines = text.splitlines(keepends=True)
        if len(lines) > 2 and self.random.random() < 0.4:
            self.removed.add(lines.pop(self.random.randrange(len(lines))))
        else:
            lines.insert(self.random.randint(0, len(lines)), self.new_line())
        return "".join(lines)

    def work_in(self, folder):
        file, other = (folder / f"{name}.md" for name in self.random.sample(NAMES, 2))
        chance = self.random.random()
        if file.exists() and not file.read_bytes().endswith(b"\n"):
            return  # it turned up empty, and nobody has noticed
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            file.write_text(self.new_text())
        elif chance < 0.1:
            self.removed.update(read(file).splitlines(keepends=True))
            if folder in self.killed:  # then it is not known whether the file had arrived, so it arrives again
                self.may_return.update(read(file).splitlines(keepends=True))
            file.unlink()
        elif chance < 0.25 and not other.exists():
            other.parent.mkdir(exist_ok=True)
            # A file that is moved onto a used name, or whose old name is used again, reads as a copy.
            self.may_return.update(read(file).splitlines(keepends=True))
            file.rename(other)
        else:
            before = read(file)
            file.write_text(self.edited(before))
            if folder in self.killed and read(file) in self.typed:  # so too if it is just as it was before
                self.may_return.update(before.splitlines(keepends=True))
        self.typed.update(read(file) for file in folder.rglob("*.md"))

    def quiet_file(self, folder):
        """A file that has just synced and does not wait, or None."""
        done = self.sync(folder)
        troubled = {folder / one.path for one in (*done.conflicts, *done.refused)}
        files = sorted(set(folder.rglob("*.md")) - troubled)
        return self.random.choice(files) if files else None

    def save_stale_text(self, folder):
        file = self.quiet_file(folder)
        name = file and file.relative_to(folder).as_posix().removesuffix(".md")
        if name not in texts(self.memory):
            return
        held = read(file)
        for _ in range(self.random.randint(1, 2)):
            self.memory.pages.save([Edit(name, self.edited(texts(self.memory)[name]))])
            self.sync(folder)
        for _ in range(self.random.randint(1, 2)):
            held = self.edited(held)
            file.write_text(held)
            self.typed.add(held)
            self.sync(folder)

    def empty_a_file(self, folder):
        if file := self.quiet_file(folder):
            file.write_bytes(self.random.choice([b"", b"\xef\xbb\xbf", b"\0" * 99]))
            self.sync(folder)

    def write(self):
        name, other = self.random.sample(NAMES, 2)
        text, chance = texts(self.memory).get(name), self.random.random()
        if text is None:
            self.memory.pages.save([Edit(name, self.new_text())])
        elif chance < 0.1:
            self.removed.update(text.splitlines(keepends=True))
            self.memory.pages.save([Edit(name, None)])
        elif chance < 0.25:
            with suppress(AlreadyExists):
                self.memory.pages.rename(name, other)
        else:
            self.memory.pages.save([Edit(name, self.edited(text))])

    def sync(self, folder):
        self.killed.add(folder)
        done = sync_folder(self.backend, link_to(self.backend, folder), ask=lambda doubt: None)
        self.killed.remove(folder)
        return done

    def sync_and_die(self, folder):
        """Stop before the nth change to the disk, and let nothing clean up."""
        left = self.random.randint(0, 5)

        def dying(change):
            def call(*arguments, **options):
                nonlocal left
                left -= 1
                if left < 0:
                    raise Killed
                return change(*arguments, **options)

            return call

        with self.monkeypatch.context() as patch, suppress(Killed):
            for name in ("replace", "rename", "unlink"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            self.sync(folder)

    def review(self):
        """A careful person keeps each line of either side that nobody removed, unless another page has it."""
        for branch in self.memory.branches.list().branches:
            self.mend_undoings(branch.name)
            for change in self.memory.branches.diff(branch.name).conflicts:
                for sides in self.memory.branches.compare(branch.name, [Ref(change.name)]):
                    self.resolve(branch.name, sides)
            with suppress(Refused):
                self.memory.branches.merge(branch.name)

    def mend_undoings(self, branch):
        """These merge cleanly, so only reading them shows that they take out a line or bring one back."""
        for change in self.memory.branches.diff(branch).modified:
            (sides,) = self.memory.branches.compare(branch, [Ref(change.name)])
            text = self.careful_text(sides)
            if text != sides.branch.content:
                self.memory.pages.save([Edit(sides.branch.name, text)], branch=branch)

    def careful_text(self, sides):
        lines = [line for side in (sides.trunk, sides.branch) if side for line in side.content.splitlines(True)]
        return "".join(line for line in dict.fromkeys(lines) if line not in self.removed) or self.new_line()

    def resolve(self, branch, sides):
        if sides.change.status != "conflict":
            return
        text = self.careful_text(sides)
        name = (sides.trunk or sides.branch).name
        resolution = Resolution(sides.change.name, "content", content=text, version=sides.change.version, new_name=name)
        self.memory.branches.resolve(branch, [resolution])

    def step(self):
        folder = self.random.choice(self.folders)
        moves = [
            (lambda: self.work_in(folder), 8),
            (self.write, 4),
            (lambda: self.sync(folder), 4),
            (lambda: self.sync_and_die(folder), 3),
            (self.review, 1),
            (lambda: self.save_stale_text(folder), 1),
            (lambda: self.empty_a_file(folder), 0.5),
        ]
        self.random.choices(*zip(*moves, strict=True))[0]()

    def come_to_rest(self):
        for _ in range(8):
            done = [self.sync(folder) for folder in self.folders]
            if not any(one.incoming or one.outgoing or one.conflicts or one.refused for one in done):
                return
            self.review()
        pytest.fail(f"It does not come to rest: {done}")


@pytest.mark.parametrize(
    ("disk", "seed"), [("case-blind" if seed % 6 == 5 else "usual", seed) for seed in SEEDS], indirect=["disk"]
)
def test_nothing_is_lost_or_doubled(backend, disk, monkeypatch, seed):
    world = World(backend, disk, seed, monkeypatch)
    for _ in range(STEPS):
        world.step()
    world.come_to_rest()

    pages = texts(world.memory)
    for folder in world.folders:
        files = {file.relative_to(folder).as_posix(): read(file) for file in folder.rglob("*") if file.is_file()}
        assert files == {f"{name}.md": text for name, text in pages.items()}
    lines = {line for text in pages.values() for line in text.splitlines(keepends=True)}
    assert not world.written - world.removed - lines
    assert not lines & world.removed - world.may_return
    assert all(len(set(text.splitlines())) == len(text.splitlines()) for text in pages.values())
    assert world.memory.verify().ok
