"""The model's values compare, hash and print as frozen dataclasses do."""

from dataclasses import replace

from innernet_tui.model.pages import Edit, Page, PageEntry


def test_values_are_equal_by_their_fields():
    edit = Edit("pricing", "Free.\n")
    assert len({edit, Edit("pricing", "Free.\n"), replace(edit, base="4f9d")}) == 2
    assert repr(edit) == "Edit(name='pricing', content='Free.\\n', kind='dimension', base=None)"
    assert PageEntry("a", "node", "1") != ("a", "node", "1")


def test_a_label_is_no_part_of_the_value():
    page, labelled = Page("a", "Text.", "1"), Page("a", "Text.", "1", sender="agent codex", unreviewed=True)
    assert (page, hash(page), repr(page)) == (labelled, hash(labelled), repr(labelled))
