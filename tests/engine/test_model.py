"""Random forks, saves, resolutions, merges and undos, against a model that copies whole dictionaries."""

from collections import Counter
from contextlib import closing
from random import Random

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule, run_state_machine_as_test

from innernet_tui.engine import open_engine
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import ABSENT, Edit, Ref
from tests.conftest import TESTER
from tests.contract.support import listing, save, texts
from tests.engine.model import walk

NAMES = ["a", "b", "c"]
names = st.sampled_from(NAMES)
seeds = st.integers(0, 1 << 32)
contents = st.sampled_from([None, "$1", "$2", "$3", "$4"])


def put(pages, name, content):
    if content is None:
        pages.pop(name, None)
    else:
        pages[name] = content


class ModelBranch:
    def __init__(self, trunk):
        self.pages, self.base, self.before_resolving = dict(trunk), dict(trunk), {}

    def listing(self, trunk):
        found = {}
        for name in NAMES:
            theirs, base, ours = trunk.get(name), self.base.get(name), self.pages.get(name)
            if ours in (base, theirs):
                continue
            if theirs == base:
                found[name] = "added" if base is None else "removed" if ours is None else "modified"
            elif None in (ours, theirs):
                found[name] = "branch_removed" if ours is None else "trunk_removed"
            else:
                found[name] = "both_added" if base is None else "both_modified"
        return found


class OnAFreshProject(RuleBasedStateMachine):
    def __init__(self, backend):
        super().__init__()
        slug = f"run-{backend.projects().total}"
        backend.create_project(slug, edits=[Edit("a", "$0"), Edit("b", "$0")])
        self.memory, self.forks = backend.memory(slug), 0

    def fork(self):
        self.forks += 1
        return self.memory.branches.fork(f"b{self.forks}").name

    def teardown(self):
        assert self.memory.verify().problems == ()


class AgainstTheModel(OnAFreshProject):
    def __init__(self, backend):
        super().__init__(backend)
        self.trunk = {"a": "$0", "b": "$0"}
        self.branches = {self.fork(): ModelBranch(self.trunk)}

    def conflicts(self):
        listings = ((name, branch.listing(self.trunk)) for name, branch in self.branches.items())
        return [(branch, page) for branch, found in listings for page, status in found.items() if "_" in status]

    @precondition(lambda self: len(self.branches) < 2)
    @rule()
    def new_branch(self):
        self.branches[self.fork()] = ModelBranch(self.trunk)

    @rule(name=names, content=contents)
    def save_on_trunk(self, name, content):
        if content != self.trunk.get(name):
            save(self.memory, {name: content})
            put(self.trunk, name, content)

    @precondition(lambda self: self.branches)
    @rule(data=st.data(), name=names, content=contents, names_version=st.booleans())
    def save_on_a_branch(self, data, name, content, names_version):
        self.save_on(data.draw(st.sampled_from(sorted(self.branches))), name, content, names_version)

    def save_on(self, branch, name, content, names_version):
        model = self.branches[branch]
        if content == model.pages.get(name):
            return
        version = self.memory.pages.read(name, branch=branch).version if name in model.pages else ABSENT
        self.memory.pages.save([Edit(name, content, base=version if names_version else None)], branch=branch)
        put(model.pages, name, content)
        if not names_version and name in model.before_resolving:
            put(model.base, name, model.before_resolving.pop(name))

    @precondition(conflicts)
    @rule(data=st.data(), content=contents)
    def resolve(self, data, content):
        self.resolve_on(*data.draw(st.sampled_from(self.conflicts())), content)

    def resolve_on(self, branch, name, content):
        version = self.memory.branches.compare(branch, [Ref(name)])[0].change.version
        self.memory.branches.resolve(branch, [Resolution(name, "content", content=content, version=version)])
        model = self.branches[branch]
        model.before_resolving.setdefault(name, model.base.get(name))
        put(model.base, name, self.trunk.get(name))
        put(model.pages, name, content)

    @precondition(lambda self: self.branches)
    @rule(data=st.data(), undo_it=st.booleans())
    def merge(self, data, undo_it):
        self.merge_one(data.draw(st.sampled_from(sorted(self.branches))), undo_it)

    @precondition(lambda self: self.branches)
    @rule(seed=seeds)
    def dwell_on_a_conflict(self, seed):
        """Rules picked one by one seldom stay with a page long enough to resolve it twice, or after a merge."""
        random, branch = Random(seed), min(self.branches)
        for name in "ab":
            self.save_on_trunk(name, f"{seed} on trunk")
            self.save_on(branch, name, f"{seed} on the branch", True)
        for step in range(14):
            text = f"{seed}.{step}"
            action = random.choice(["trunk", "trunk", "trunk", "merge", "merge", "save", "old copy"])
            if branch not in self.branches:
                return
            if action == "trunk":
                self.save_on_trunk("a", text)
            elif (branch, "a") in self.conflicts():
                self.resolve_on(branch, "a", text)
            elif action == "merge":
                self.merge_one(branch, random.random() < 0.3)
            else:
                self.save_on(branch, "a", text, action == "save")
            self.agrees()

    def merge_one(self, branch, undo_it):
        model = self.branches[branch]
        found = model.listing(self.trunk)
        result = self.memory.branches.merge(branch)
        if found:
            assert result.merged == all("_" not in status for status in found.values())
        if undo_it and result.commit:
            self.memory.history.undo(result.commit)
            return
        for name in NAMES:
            # The promise: a merge changes only what trunk has left alone since the fork point.
            if self.trunk.get(name) == model.base.get(name):
                put(self.trunk, name, model.pages.get(name))
                put(model.base, name, model.pages.get(name))
        if result.merged:
            del self.branches[branch]

    @invariant()
    def agrees(self):
        assert texts(self.memory) == self.trunk
        for name, model in self.branches.items():
            assert texts(self.memory, name) == model.pages
            assert listing(self.memory, name) == model.listing(self.trunk)
            for found in self.memory.branches.compare(name, [Ref(page) for page in NAMES]):
                sides = [side and side.content for side in (found.trunk, found.base, found.branch)]
                assert sides == [pages.get(found.change.name) for pages in (self.trunk, model.base, model.pages)]


def test_no_trunk_edit_is_ever_overwritten(store):
    with closing(open_engine(store, TESTER)) as backend:
        limits = settings(max_examples=25, stateful_step_count=15)
        run_state_machine_as_test(lambda: AgainstTheModel(backend), settings=limits)


def test_a_line_leaves_or_reaches_trunk_only_if_someone_meant_it(store):
    with closing(open_engine(store, TESTER)) as backend:
        done = sum((walk(backend, seed) for seed in range(60 if store.endswith(".db") else 8)), Counter())
    assert {"moved", "merged", "merged in part", "undone", "resolved by proposal"} <= done.keys()
