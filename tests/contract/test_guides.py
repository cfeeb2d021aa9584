"""A repo's guides, as any backend keeps them."""

import pytest

from innernet_tui.errors import Refused
from innernet_tui.model.folders import Sender
from innernet_tui.model.git import GitFile, GitSource, PublishedCommit
from innernet_tui.model.pages import TRUNK, Edit


def test_a_guide_is_found_and_replaced_but_never_listed_logged_or_written(memory):
    def publish(tip, after, text):
        source = GitSource("git-1", TRUNK, "guides", "", git_branch="main", tip=tip)
        commit = PublishedCommit("", "", 0, "", (GitFile("HACKING.md", "HACKING.md", content=text),))
        memory.folders.take(Sender("guides", "atlas", "import"), source, [commit], after=after)

    before = memory.history.log(), memory.pages.list()
    publish("a" * 40, "", "We bake.\n")
    assert memory.context("bake").focus[0].ref == "guide:HACKING.md#top"
    publish("b" * 40, "a" * 40, "We fry.\n")
    assert [hit.name for word in ("bake ", "fry ") for hit in memory.search(word).hits] == ["guide:HACKING.md"]
    with pytest.raises(Refused, match="Change it in git"):
        memory.pages.save([Edit("guide:HACKING.md", "We boil.\n")])
    assert (memory.history.log(), memory.pages.list()) == before
