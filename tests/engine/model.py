"""A seeded walk through saves, renames, resolutions, updates, merges and undos, in which every line is unique.

It checks one promise: a line leaves trunk only if someone removed it, and arrives only if someone put it there. So it
keeps no copy of the engine's rules, only a record of what each writer meant. For many more seeds than the suite runs:

    python -m tests.engine.model 0 5000
"""

import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from innernet_tui.engine import open_engine
from innernet_tui.errors import AlreadyExists, Refused
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import Edit, Ref
from tests.contract.support import listing, texts

WALKER = Actor("walker", "cli")
NAMES = "abcd"
WEIGHTS = {"edit": 8, "save_old_copy": 4, "rename": 4, "remove": 1, "resolve": 6, "update": 2, "drop": 1}
WEIGHTS |= {"merge": 3, "undo": 4, "undo_on_branch": 1, "move": 4}


@dataclass
class Meant:
    """The lines that someone chose to add and to remove."""

    added: set = field(default_factory=set)
    removed: set = field(default_factory=set)

    def note(self, before, after):
        self.added |= after - before
        self.removed |= before - after


def lines(*pages):
    return {line for text in pages if text for line in text.splitlines() if line}


class Walk:
    def __init__(self, backend, seed):
        self.random, self.written, self.done = Random(seed), 0, Counter()
        edits = [Edit(name, self.new_page()) for name in NAMES[: self.random.choice([1, 2, 3])]]
        self.memory = backend.memory(backend.create_project(f"seed-{seed}", edits=edits).slug)
        self.meant, self.copies = {}, {}  # by branch
        self.commits, self.ever_on_trunk = [], set()  # trunk's commits, each with what it did
        self.steps, self.moves = [], []
        # A walk that leaves some actions out stays longer with the others.
        self.weights = {action: weight * self.random.choice([0, 1, 1, 2]) for action, weight in WEIGHTS.items()}
        self.weights["edit"] = WEIGHTS["edit"]

    def run(self, steps):
        for _ in range(steps):
            active = [branch.name for branch in self.memory.branches.list().branches]
            if not active or (len(active) == 1 and self.random.random() < 0.03):
                active.append(self.memory.branches.fork(f"b{len(self.meant)}").name)
                self.meant[active[-1]] = Meant()
            branch = self.random.choice(active)
            (action,) = self.random.choices(list(self.weights), list(self.weights.values()))
            self.ever_on_trunk |= self.lines_on(None)
            self.copies.setdefault(branch, []).extend(texts(self.memory, branch).values())
            self.steps.append(f"{action} {branch}: {texts(self.memory)} {texts(self.memory, branch)}")
            with suppress(AlreadyExists, Refused):
                getattr(self, action)(branch)
            listing(self.memory, branch)  # checks that no name is listed twice
            self.look_at_moves()
        assert self.memory.verify().problems == ()
        for name, text in texts(self.memory).items():
            newest = self.memory.history.log(where=LogFilter(page=name), limit=1).commits[0]
            assert texts(self.memory, at=newest.hash)[name] == text == self.memory.history.blame(name).page.content

    def new_line(self):
        self.written += 1
        return f"- w{self.written}\n"

    def new_page(self):
        """Its first line is never edited, so it says which page a copy is of."""
        return "".join(self.new_line() for _ in range(5))

    def edited(self, text):
        found = text.splitlines(keepends=True)
        if len(found) > 2 and self.random.random() < 0.5:
            del found[self.random.randrange(1, len(found))]
        else:
            found.insert(self.random.randint(1, len(found)), self.new_line())
        return "".join(found)

    def lines_on(self, branch):
        return lines(*texts(self.memory, branch).values())

    def either_side(self, branch):
        side = self.random.choice([None, branch])
        return side, texts(self.memory, side)

    def write(self, side, edit, meant_before):
        commit = self.memory.pages.save([edit], branch=side).commit
        meant = self.meant[side] if side else Meant()
        meant.note(lines(meant_before), lines(edit.content))
        if commit and not side:
            self.commits.append((commit, meant))

    def edit(self, branch):
        side, pages = self.either_side(branch)
        name = self.random.choice([*sorted(pages) * 4, *NAMES])
        if name not in pages:
            self.write(side, Edit(name, self.new_page()), None)
            return
        version = self.random.choice([None, self.memory.pages.read(name, branch=side).version])
        self.write(side, Edit(name, self.edited(pages[name]), base=version), pages[name])

    def save_old_copy(self, branch):
        """Its writer answers for what it does to the branch's own work, but has not seen what came from trunk."""
        copy, meant = self.random.choice(self.copies[branch] or [""]), self.meant[branch]
        for name, text in texts(self.memory, branch).items():
            if text.splitlines()[:1] == copy.splitlines()[:1]:
                meant.removed |= (lines(text) - lines(copy)) & meant.added
                meant.added |= (lines(copy) - lines(text)) & meant.removed
                self.write(branch, Edit(name, self.edited(copy)), copy)
                return

    def remove(self, branch):
        side, pages = self.either_side(branch)
        for name in self.random.sample(sorted(pages), min(1, len(pages))):
            self.write(side, Edit(name, None), pages[name])

    def rename(self, branch):
        side, pages = self.either_side(branch)
        for name in self.random.sample(sorted(pages), min(1, len(pages))):
            commit = self.memory.pages.rename(name, self.random.choice(NAMES), branch=side).commit
            if commit and not side:
                self.commits.append((commit, Meant()))

    def move(self, branch):
        """By a removal and a new page: in one save, or in two in either order, and perhaps with an edit."""
        side, pages = self.either_side(branch)
        free = sorted(set(NAMES) - pages.keys())
        if not pages or not free:
            return
        old, new = self.random.choice(sorted(pages)), self.random.choice(free)
        text = self.random.choice([pages[old], self.edited(pages[old])])
        removed = pages[old]
        edits = self.random.sample([Edit(old, None), Edit(new, text)], 2)
        if side and self.random.random() < 0.7:
            self.memory.pages.save(edits[:1], branch=side)
            if edits[0].content and self.random.random() < 0.3:
                self.memory.branches.update(side)
                version = self.memory.pages.versions([Ref(old)], branch=side)[0].version
                edits[1] = Edit(old, None, base=version)
                removed = texts(self.memory, side).get(old)
            self.memory.pages.save(edits[1:], branch=side)
        else:
            commit = self.memory.pages.save(edits, branch=side).commit
        meant = self.meant[side] if side else Meant()
        meant.note(lines(pages[old]), lines(text))
        if side:
            self.moves.append((side, removed, text))
            return
        if len(self.memory.history.patches(commit, texts=False).patches) > 1:
            meant = Meant(lines(text), lines(pages[old]))
        self.commits.append((commit, meant))

    def look_at_moves(self):
        """Once a move is not listed as a rename, it is the removal and the new page that it was saved as."""
        for branch, before, after in list(self.moves):
            diff = self.memory.branches.diff(branch)
            renamed = [Ref(change.name) for change in diff.clean + diff.conflicts if change.old_name]
            sides = [(found.base, found.branch) for found in self.memory.branches.compare(branch, renamed)]
            first_line = after.splitlines()[0]
            if any(all(side and first_line in lines(side.content) for side in pair) for pair in sides):
                self.done["moved"] += 1
            else:
                self.meant[branch].note(lines(before), set())
                self.meant[branch].note(set(), lines(after))
                self.moves.remove((branch, before, after))

    def resolve(self, branch):
        conflicts = self.memory.branches.diff(branch).conflicts
        if not conflicts:
            return
        name, take = self.random.choice(conflicts).name, self.random.choice(["trunk", "branch", *["proposal"] * 3])
        (shown,) = self.memory.branches.compare(branch, [Ref(name)])
        others = self.lines_on(branch) - lines(*(side and side.content for side in (shown.base, shown.branch)))
        own = others - self.ever_on_trunk
        self.memory.branches.resolve(branch, [Resolution(name, take)])
        assert own <= self.lines_on(branch), "resolving one page lost another's text"
        if take == "branch":
            self.meant[branch].note(*(lines(side and side.content) for side in (shown.trunk, shown.branch)))
        self.done[f"resolved by {take}"] += 1

    def update(self, branch):
        before = listing(self.memory, branch)
        self.memory.branches.update(branch)
        assert listing(self.memory, branch) == before
        assert self.memory.branches.update(branch).commit is None
        if not before and not self.memory.branches.diff(branch).conflicts:
            assert self.lines_on(branch) == self.lines_on(None)

    def drop(self, branch):
        for name in self.random.sample(sorted(listing(self.memory, branch)), min(1, len(listing(self.memory, branch)))):
            self.memory.branches.drop(branch, Ref(name))

    def merge(self, branch):
        changed = sorted(listing(self.memory, branch))
        only = [Ref(self.random.choice(changed))] if changed and self.random.random() < 0.4 else None
        before, own = self.lines_on(None), self.lines_on(branch) - self.ever_on_trunk
        result = self.memory.branches.merge(branch, only=only, accept_proposals=self.random.random() < 0.5)
        self.check(result.commit, before, self.meant[branch])
        assert not result.merged or own <= self.lines_on(None), "the branch closed without landing all its text"
        self.done["merged" if result.merged else "merged in part"] += bool(result.commit)

    def undo(self, branch):
        if not self.commits:
            return
        commit, did = self.random.choice(self.commits[-2:] * 4 + self.commits)
        changed = [patch.change.name for patch in self.memory.history.patches(commit, texts=False).patches]
        pages = [Ref(self.random.choice(changed))] if changed and self.random.random() < 0.2 else None
        before, meant = self.lines_on(None), Meant(set(did.removed), set(did.added))
        undone = self.memory.history.undo(commit, pages=pages)
        self.check(undone.commit, before, meant)
        if undone.waits_on:
            self.meant[undone.waits_on] = meant
        self.done["undone"] += bool(undone.commit)

    def undo_on_branch(self, branch):
        """Undoing a writer's own step is meant. Undoing an update or a resolution must only go back to before it."""
        commit = self.random.choice(self.memory.history.log(branch=branch, limit=3).commits)
        before = self.lines_on(branch)
        self.memory.history.undo(commit.hash)
        if commit.action == "save" or commit.undoes:
            self.meant[branch].note(before, self.lines_on(branch))
        else:
            meant, after = self.meant[branch], self.lines_on(branch)
            meant.note(before & (meant.added | meant.removed), after & (meant.added | meant.removed))

    def check(self, commit, before, meant):
        did = Meant()
        did.note(before, self.lines_on(None))
        assert did.removed <= meant.removed, f"nobody removed {did.removed - meant.removed}"
        assert did.added <= meant.added, f"nobody put back {did.added - meant.added}"
        if commit:
            self.commits.append((commit, did))


def walk(backend, seed, steps=40):
    """Returns how often each kind of step did something."""
    walked = Walk(backend, seed)
    try:
        walked.run(steps)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}, with trunk and the branch before each step:", *walked.steps]))
        raise
    return walked.done


def main(first, last):
    done = Counter()
    for seed in range(first, last):
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(open_engine(Path(folder) / "memory.db", WALKER)) as backend,
        ):
            done += walk(backend, seed)
    sys.stdout.write(f"{last - first} seeds passed: {dict(done)}\n")


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]))
