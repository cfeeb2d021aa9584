"""The table of keys, and the docs made from it."""

from collections import Counter
from pathlib import Path

from innernet_tui.ui import key_reference
from innernet_tui.ui.key_table import KEY_TABLE


def test_the_key_reference_is_current():
    page = (Path(__file__).parents[2] / key_reference.PAGE).read_text("utf-8")
    assert page == key_reference.with_reference(page), "Run `python -m innernet_tui.ui.key_reference`."


def test_each_id_names_one_binding():
    ids = Counter(binding.id for bindings in KEY_TABLE.sections.values() for binding in bindings)
    assert [name for name, times in ids.items() if times > 1] == []


def test_what_differs_for_a_viewer_names_real_keys():
    assert KEY_TABLE.writes | set(KEY_TABLE.read_only_words) <= set(KEY_TABLE.by_id)
