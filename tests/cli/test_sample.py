import os
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import get_args

import pytest

from innernet_tui.model.page_change import Reason
from innernet_tui.model.pages import Ref
from innernet_tui.sample import PROJECT, open_sample
from tests.cli.harness import COMMAND


def test_the_sample_has_every_kind_of_change_and_conflict():
    with open_sample() as backend:
        branches = backend.memory(PROJECT).branches
        listed = branches.list()
        assert (listed.active, listed.parked, listed.merged) == (3, 1, 3)
        compared = []
        for branch in listed.branches:
            diff = branches.diff(branch.name)
            refs = [Ref(change.name, change.kind) for change in diff.clean + diff.conflicts]
            compared += branches.compare(branch.name, refs, proposals=True)
    changes = [comparison.change for comparison in compared]
    assert {change.status for change in changes} == {"added", "modified", "removed", "conflict"}
    assert {change.reason for change in changes} == {None, *get_args(Reason)}
    assert {change.status for change in changes if change.old_name} == {"modified", "conflict"}
    proposed = {c.change.name for c in compared if c.proposal and c.proposal.content}
    assert proposed == {"pricing", "driver-app", "runbooks/support"}


def test_the_sample_has_a_past_and_leaves_nothing_behind():
    with open_sample() as backend:
        memory = backend.memory(PROJECT)
        times = [datetime.fromisoformat(commit.created_at) for commit in memory.history.log(limit=500).commits]
        assert len(times) > 90
        assert times == sorted(times, reverse=True)
        assert times[0] - times[-1] > timedelta(days=150)
        assert times[0] < datetime.now(UTC)
        assert len(memory.overview().scopes) == 2
        assert len(memory.history.ledger("pricing").entries) == 3
        assert [capture.pending for capture in memory.captures.list().captures] == [True, False, False]
        assert memory.verify().ok
        store = Path(backend.location)
        assert store.exists()
    assert not store.parent.exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the probe needs Linux")
def test_demo_opens_on_a_terminal_and_touches_no_store(db, tmp_path):
    from benchmarks.probe import Probe

    with Probe([*COMMAND, "demo", "--branch", "usage-pricing"], env=os.environ | {"TMPDIR": str(tmp_path)}) as probe:
        probe.wait_for("conflict 1 of 2")
    assert not db.exists()
