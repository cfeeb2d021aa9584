"""Two clones, an agent and a reviewer work at random on real git, and syncs are killed at random.

Every line is written once. What must hold after each sync is in `World.sync`, and what must hold in the end is in the
test itself. `GIT_SEEDS=0:2000` runs more seeds.
"""

import os
import random
import shutil
import subprocess
from collections import Counter
from contextlib import suppress
from itertools import combinations, count
from pathlib import Path

import pytest

from innernet_tui.errors import AlreadyExists, Refused
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import someone_else, texts
from tests.folders.team import Team, git

SEEDS = range(*map(int, os.environ.pop("GIT_SEEDS", "0:8").split(":")))
NAMES = ["a", "b", "c", "sub/d"]
STEPS = 36


class Killed(BaseException):
    pass


def lines_of(some_texts):
    return [line for text in some_texts for line in text.splitlines(keepends=True)]


def doubled(lines):
    return {line for line, times in Counter(lines).items() if times > 1}


class World:
    def __init__(self, backend, root, seed, monkeypatch):
        self.random, self.monkeypatch, self.numbers = random.Random(seed), monkeypatch, count()
        self.writer = {}  # of each line
        self.removed = set()  # by someone who meant to
        self.drafts = set()  # on git branches that are not merged
        self.copies = set()  # that git or a person has put in two places
        self.forked = set()  # of a file that a person kept when it was gone, or joined to another: it may be two pages
        # A file that is moved, and whose old name is used again, reads as a copy. Most seeds leave old names alone.
        self.names, self.reuses_names = list(NAMES), seed % 4 == 0
        self.synced = {}  # by clone and name: each file's text after its last sync. To delete it removes all of that.
        self.story = []
        pages = {name: self.new_text("Robin") for name in ["anchor", *NAMES[:3]]}
        self.team = Team(backend, root, pages, prefix="docs" if seed % 3 == 0 else "")
        self.memory, self.agent = self.team.memory, someone_else(backend)
        self.clones = [self.team.clone("Ana"), self.team.clone("Bo")]
        self.clones[0].sync(commit_to="memory" if seed % 2 else None)
        self.clones[1].sync()
        self.memory.branches.protect()

    def new_line(self, writer):
        line = "- " + " ".join(f"w{self.random.getrandbits(24):x}" for _ in range(3)) + f" n{next(self.numbers)}\n"
        self.writer[line] = writer
        return line

    def new_text(self, writer):
        return "".join(self.new_line(writer) for _ in range(6))

    def edited(self, text, writer):
        lines, chance = text.splitlines(keepends=True), self.random.random()
        at = self.random.randrange(len(lines) + 1)
        if len(lines) > 3 and at < len(lines) and chance < 0.4:
            self.removed.add(lines.pop(at))
        if chance > 0.2:
            lines.insert(at, self.new_line(writer))
        return "".join(lines)

    def retire(self, name):
        if name in self.names and not self.reuses_names:
            self.names[self.names.index(name)] = f"n{next(self.numbers)}"

    def message(self):
        return f"Change {next(self.numbers)}"

    def files(self, clone):
        return {file.relative_to(clone.folder).as_posix()[:-3]: file.read_text() for file in clone.folder.rglob("*.md")}

    def lines_in(self, place, *commits):
        found = subprocess.run(["git", "grep", "-h", "^- w", *commits, "--"], cwd=place, capture_output=True, text=True)
        return found.stdout.splitlines(keepends=True) if commits else []

    def published(self):
        return self.lines_in(self.team.origin, "main")

    def trunk(self):
        return lines_of(texts(self.memory).values())

    # What people do in a clone

    def edit(self, clone):
        files = self.files(clone)
        name = self.random.choice(sorted({*self.names, *files} - {"anchor"}))
        if name not in files:
            clone.write(**{name: self.new_text(clone.name)})
        elif self.random.random() < 0.06:
            self.removed.update(lines_of([files[name], self.synced.get((clone.name, name), "")]))
            clone.write(**{name: None})
        else:
            clone.write(**{name: self.edited(files[name], clone.name)})

    def move(self, clone):
        files = self.files(clone)
        name = self.random.choice(sorted(files))
        if name != "anchor":
            clone.write(**{name: None, f"m{next(self.numbers)}": files[name]})
            self.retire(name)

    def commit(self, clone):
        clone.git("add", "-A")
        clone.git("commit", "-qm", self.message(), check=False)

    def amend(self, clone):
        if clone.git("rev-list", "--count", "HEAD") != "1":
            self.edit(clone)
            clone.git("add", "-A")
            clone.git("commit", "-q", "--amend", "--no-edit", check=False)

    def push(self, clone):
        self.commit(clone)
        clone.git("push", "-q", "origin", "main", check=False)

    def force_push(self, clone):
        clone.git("fetch", "-q")
        before = set(self.published())
        clone.git("push", "-qf", "origin", "main")
        self.removed.update(before - set(self.published()))

    def fetch(self, clone):
        clone.git("fetch", "-q")

    def pull(self, clone, way=None):
        way = way or self.random.choice([["--no-rebase"], ["--rebase"], ["--rebase", "--autostash"]])
        stashes = clone.git("stash", "list")
        had = set(self.lines_in(clone.root, "HEAD"))
        clone.git("pull", "-q", *way, check=False)
        self.settle_in_git(clone)
        # A rebase can make an unpushed commit of the user's remove published lines, as when it mistakes a move.
        self.removed |= had.intersection(self.published()) - set(self.lines_in(clone.root, "HEAD"))
        if clone.git("stash", "list") != stashes:  # the autostash clashed, and is in the files now
            clone.git("stash", "drop", "-q")

    def settle_in_git(self, clone):
        """A careful person keeps each line of either side once. A sync in the middle of that must pause."""
        for _ in range(30):
            unmerged = clone.git("diff", "--name-only", "--diff-filter=U")
            if unmerged and self.random.random() < 0.5:
                assert self.sync(clone).paused
            for entry in clone.git("status", "--porcelain", "--branch").splitlines():
                if entry[:2] in ("DU", "UD", "AU", "UA", "AA"):
                    self.forked.update(lines_of([(clone.root / entry[3:]).read_text()]))
            self.tidy(clone)
            if not (unmerged or (clone.root / ".git/rebase-merge").exists()):
                return
            clone.git("add", "-A")
            if (clone.root / ".git/rebase-merge").exists():
                clone.git("rebase", "--continue", check=False)
            elif (clone.root / ".git/MERGE_HEAD").exists():
                clone.git("commit", "-q", "--no-edit")
        pytest.fail("git does not settle")

    def tidy(self, clone):
        seen = set()
        for name, text in sorted(self.files(clone).items()):
            lines = [line for line in text.splitlines(keepends=True) if line in self.writer]
            self.copies |= doubled(lines) | seen.intersection(lines)
            seen.update(lines)
            if "".join(dict.fromkeys(lines)) != text:
                clone.write(**{name: "".join(dict.fromkeys(lines))})

    def draft(self, clone):
        """Work on another git branch, and later squash it into main or leave it."""
        if not clone.is_clean:
            return
        branch, known = f"draft-{next(self.numbers)}", set(self.writer)
        clone.git("checkout", "-qb", branch)
        self.edit(clone)
        self.drafts.update(new := self.writer.keys() - known)
        self.commit(clone)
        assert self.sync(clone).paused
        clone.git("checkout", "-q", "main")
        if self.random.random() < 0.5:
            clone.git("merge", "-q", "--squash", branch)
            assert clone.is_clean or self.sync(clone).paused
            self.commit(clone)
            self.drafts -= new

    def stash(self, clone):
        clone.git("stash", "-q", *self.random.choice([[], ["-u"]]))

    def unstash(self, clone):
        if not clone.git("stash", "list"):
            return
        if not clone.git("stash", "pop", "-q", check=False) and clone.git("diff", "--name-only", "--diff-filter=U"):
            self.settle_in_git(clone)
            clone.git("stash", "drop", "-q")
        self.tidy(clone)

    def put_back(self, clone):
        ways = ["reset -q --hard", "reset -q --hard origin/main", "checkout -q -- .", "clean -qfd", "reset -q HEAD~1"]
        before = set(lines_of(self.files(clone).values()))
        clone.git(*self.random.choice(ways).split(), check=False)
        # To move a tracked file and then clean its copy away is to delete it.
        gone = before - set(lines_of(self.files(clone).values()))
        self.removed.update(gone.intersection(self.lines_in(clone.root, "HEAD")))
        self.tidy(clone)

    def merge_the_memorys_branch(self, clone):
        """As a pull request: someone else merges or squashes it, and pushes."""
        robin = self.team.robin
        if not clone.git("rev-parse", "-q", "--verify", "memory", check=False):
            return
        robin.git("fetch", "-q", str(clone.root), "+memory:memory")
        robin.git("fetch", "-q")
        robin.git("reset", "-q", "--hard", "origin/main")
        way = self.random.choice([["--squash"], ["--no-ff", "--no-commit"], []])
        if robin.git("merge", "-q", *way, "memory", check=False):
            self.tidy(robin)
            self.push(robin)
        robin.git("reset", "-q", "--hard")

    # What happens in the memory

    def write(self, _clone):
        pages, chance = texts(self.agent), self.random.random()
        name, other = self.random.sample(sorted({*self.names, *pages} - {"anchor"}), 2)
        text = pages.get(name)
        if text is None:
            self.agent.pages.save([Edit(name, self.new_text("agent"))], message=self.message())
        elif chance < 0.06:
            self.removed.update(lines_of([text]))
            self.agent.pages.save([Edit(name, None)], message=self.message())
        elif chance < 0.16:
            with suppress(AlreadyExists):
                self.agent.pages.rename(
                    name, f"r{next(self.numbers)}" if chance < 0.12 or not self.reuses_names else other
                )
                self.retire(name)
        else:
            self.agent.pages.save([Edit(name, self.edited(text, "agent"))], message=self.message())
        if self.random.random() < 0.8:
            self.review(_clone)

    def review(self, _clone):
        """The reviewer keeps each line of either side that nobody removed."""
        for branch in self.memory.branches.list().branches:
            for change in self.memory.branches.diff(branch.name).conflicts:
                for sides in self.memory.branches.compare(branch.name, [Ref(change.name)]):
                    self.resolve(branch.name, sides)
            before = set(self.trunk())
            with suppress(Refused):
                self.memory.branches.merge(branch.name)
            self.removed.update(before - set(self.trunk()))
            self.copies |= doubled(self.trunk())

    def resolve(self, branch, sides):
        if sides.change.status != "conflict":
            return
        lines = lines_of(side.content for side in (sides.trunk, sides.branch) if side)
        text = "".join(line for line in dict.fromkeys(lines) if line not in self.removed)
        if not (sides.base and sides.trunk and sides.branch):
            self.forked.update(lines)
        name = (sides.trunk or sides.branch).name
        resolution = Resolution(sides.change.name, "content", content=text, version=sides.change.version, new_name=name)
        self.memory.branches.resolve(branch, [resolution])

    # Syncing

    def sync(self, clone, dies=False):
        trunk, files = set(self.trunk()), self.files(clone)
        # `git stash` after a move leaves both files, and a merge of two moves may too. Then the text is there twice.
        for lines in (lines_of(files.values()), self.published()):
            self.copies |= doubled(lines)
        done = self.sync_and_die(clone) if dies else clone.sync()
        now, own = self.trunk(), set(lines_of(files.values()))

        # A line leaves trunk only if someone removed it, or git took it from the one clone that had written it.
        for line in trunk - set(now) - self.removed:
            assert self.writer[line] == clone.name or line in self.taken_back_in_git(), f"{line} left trunk"
        assert not self.drafts.intersection(now)
        pages = [lines_of([text]) for text in texts(self.memory).values()]
        for lines in pages:
            assert not doubled(lines) - self.copies
        # Two pages share lines only if people have made one a copy of the other. Later edits may then reach both.
        for one, other in combinations(map(set, pages), 2):
            assert self.reuses_names or not one & other or one & other & (self.copies | self.forked), one & other
        # The user's own work stays in their files.
        lost = own - set(lines_of(self.files(clone).values())) - self.removed
        assert not {line for line in lost if self.writer.get(line) == clone.name}
        if done and (done.paused or done.behind or self.clones[0].link.commit_to):
            assert self.files(clone) == files
        assert not (done and done.git.problem)
        self.synced.update({(clone.name, name): text for name, text in self.files(clone).items()})
        return done

    def taken_back_in_git(self):
        """A person who commits a file without a line that git had has removed it, whatever they meant."""
        ever = git(self.team.origin, "rev-list", "main").split()
        return set(self.lines_in(self.team.origin, *ever)) - set(self.lines_in(self.team.origin, ever[0]))

    def sync_and_die(self, clone):
        """Stop before the nth change to the disk or run of git, and let nothing clean up."""
        left = self.random.randint(0, 4)

        def dying(change, counts=lambda *arguments: True):
            def call(*arguments, **options):
                nonlocal left
                left -= counts(*arguments)
                if left < 0:
                    raise Killed
                return change(*arguments, **options)

            return call

        def writes(command):
            return not {"worktree", "commit", "update-ref"}.isdisjoint(command)

        with self.monkeypatch.context() as patch, suppress(Killed):
            for name in ("replace", "rename", "unlink"):
                patch.setattr(Path, name, dying(getattr(Path, name)))
            patch.setattr(subprocess, "run", dying(subprocess.run, writes))
            return clone.sync()
        return None

    def die(self, clone):
        self.sync(clone, dies=True)

    def step(self):
        moves = {
            self.edit: 14,
            self.sync: 16,
            self.write: 7,
            self.push: 7,
            self.pull: 7,
            self.commit: 2,
            self.die: 3,
            self.review: 2,
            self.move: 1.5,
            self.amend: 1.5,
            self.force_push: 1,
            self.fetch: 1,
            self.draft: 2,
            self.stash: 2,
            self.unstash: 2,
            self.put_back: 3,
            self.merge_the_memorys_branch: 2,
        }
        (move,) = self.random.choices(list(moves), list(moves.values()))
        clone = self.random.choice(self.clones)
        self.story.append(f"{clone.name} {move.__name__}")
        move(clone)

    def come_to_rest(self):
        """Everyone keeps what their files hold, pushes it and pulls, until nothing happens any more."""
        for clone in self.clones:
            clone.git("stash", "clear")
        for _ in range(10):
            state = self.memory.revision(), git(self.team.origin, "rev-parse", "main")
            is_quiet = True
            for clone in self.clones:
                self.story.append(f"{clone.name} rests")
                self.sync(clone)
                self.commit(clone)
                self.pull(clone, ["--no-rebase"])
                self.push(clone)
                done = self.sync(clone)
                if done.behind:  # the memory's tip was force-pushed away before this clone had seen it
                    continue
                is_quiet = is_quiet and not (done.has_news or done.conflicts or done.refused)
                self.review(clone)
                self.sync(clone)
                self.merge_the_memorys_branch(clone)
            if is_quiet and state == (self.memory.revision(), git(self.team.origin, "rev-parse", "main")):
                return
        pytest.fail("It does not come to rest")


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_doubled_or_published_early(backend, tmp_path, monkeypatch, seed):
    world = World(backend, tmp_path, seed, monkeypatch)
    try:
        for _ in range(STEPS):
            world.step()
        agents = {line for line in world.trunk() if world.writer[line] == "agent"}
        world.come_to_rest()
    finally:
        print(*world.story, sep="\n")

    pages = texts(world.memory)
    for clone in world.clones:
        assert {name for name, _ in world.files(clone).items() ^ pages.items()} == set()
    assert sorted(world.published()) == sorted(world.trunk())
    assert not agents - world.removed - world.taken_back_in_git() - set(world.trunk())
    logged = Counter(message for _, message in world.team.log(limit=1000) if message.startswith("Change "))
    # A commit that is amended after its push, and then merged, stands twice in git's own log.
    in_git = Counter(git(world.team.origin, "log", "--format=%s", "main").splitlines())
    assert not [message for message, times in logged.items() if times > max(in_git[message], 1)]
    assert world.memory.verify().ok
    if len(SEEDS) > 100:
        shutil.rmtree(tmp_path, ignore_errors=True)
