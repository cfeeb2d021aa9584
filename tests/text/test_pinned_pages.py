import pytest
import yaml

from innernet_tui.text.pinned_pages import is_pinned, toggled

YES = [
    *("pinned: true", "pinned: True  # always", "pinned: yes", "pinned:   ON", '"pinned": true', "pinned : true"),
    *("pinned: !!bool true", "pinned: &p true", "pinned:\n  true", "{a: b, pinned: true}", "# c\na: b\npinned: TRUE"),
    *("  a: b\n  pinned: true", "pinned: # why\n\n  # so\n  true", "a: b\n? pinned\n: true", "a: &y on\npinned: *y"),
    *('{\n  "a": {"pinned": false},\n  "pinned": true\n}', "{pinned: true}"),
]
NO = [
    *("pinned: false", "pinned:\nyes: 1", "pinned: true story", "a:\n  pinned: true", "a: |\n  pinned: true"),
    *("unpinned: true", "a: b\n# pinned: true", "{a: b}", "  a: b", "a: {pinned: true}"),
    *("{a: {b: 1, pinned: true}}", "a: &n off\npinned: *n"),
]


@pytest.mark.parametrize("fields", YES + NO)
def test_it_is_read_and_toggled_as_yaml_has_it(fields):
    page = f"---\n{fields}\n---\n# Kiln\n"
    assert is_pinned(page) == (fields in YES) == (yaml.safe_load(fields).get("pinned") is True)
    *top, body = toggled(page).split("---\n")
    after = yaml.safe_load("".join(top)) or {}
    assert after.pop("pinned", False) == is_pinned(toggled(page)) == (fields in NO)
    others = {key: value for key, value in yaml.safe_load(f"{fields}\n").items() if key != "pinned"}
    assert (after, body) == (others, "# Kiln\n")


@pytest.mark.parametrize("page", ["", "pinned: true\n", "---\n\nA rule.\n", "+++\n[extra]\npinned = true\n+++\n"])
def test_unpinning_gives_the_page_back(page):
    assert not is_pinned(page) and is_pinned(toggled(page)) and toggled(toggled(page)) == page
