"""A repo's guides, as any backend keeps them."""

import pytest

from innernet_tui.errors import NotFound, Refused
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
    with pytest.raises(NotFound, match=r"No guide .* 'guide:HACKING.md'"):
        memory.pages.read("guide:HACKNG.md")


def test_many_guides_do_not_crowd_out_a_page_of_the_memory(memory):
    memory.pages.save([Edit("layout", "# Layout\n\nThe settings are read in `config.py`.\n")])
    text = "# Step {0}\n\nRead part {0} of the manual, then save the settings and read the log.\n"
    files = tuple(GitFile(f"docs/{n}.md", f"docs/{n}.md", content=text.format(n)) for n in range(80))
    source = GitSource("git-1", TRUNK, "guides", "", git_branch="main", tip="a" * 40)
    memory.folders.take(Sender("guides", "atlas", "import"), source, [PublishedCommit("", "", 0, "", files)], after="")
    assert memory.context("where are the settings read?").focus[0].ref == "layout#layout"
