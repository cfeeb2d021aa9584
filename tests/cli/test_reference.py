import pytest

from innernet_tui.cli.reference import PAGE, with_reference
from innernet_tui.cli.root import SECTIONS
from tests.cli.harness import ok


def test_the_reference_is_current(pytestconfig):
    page = (pytestconfig.rootpath / PAGE).read_text("utf-8")
    assert page == with_reference(page), "Run `python -m innernet_tui.cli.reference`."


def test_help_lists_every_command_and_each_has_its_own():
    listed = ok("--help")
    for name in (name for section in SECTIONS.values() for name in section):
        assert f"\n  {name} " in listed
        assert ok(name, "--help").startswith(f"Usage: innernet-tui {name}")


@pytest.mark.parametrize("group", ["branch", "handoff", "room", "key"])
def test_no_summary_is_cut_short(group):
    assert "..." not in ok(group, "--help").partition("Commands:")[2]
