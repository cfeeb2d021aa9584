"""What changed, without the texts."""

from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Edit


def test_patches_without_texts_name_the_same_changes(memory):
    memory.pages.save([Edit("kept", "Old.\n"), Edit("gone", "Going.\n")])
    commit = memory.pages.save([Edit("kept", "New.\n"), Edit("gone", None), Edit("new", "Here.\n")]).commit
    whole, bare = (memory.history.patches(commit, texts=texts).patches for texts in (True, False))
    assert len(whole) == 3
    assert bare == tuple(Patch(patch.change, None, None) for patch in whole)
