"""The private names of Textual and Rich that the app leans on still exist, and are used in one folder only."""

import ast
import re
from pathlib import Path

from rich.style import Style
from textual.widgets import TextArea

import innernet_tui
from innernet_tui.ui.home.app import InnernetApp
from tests.ui.driver import drive

SOURCE = Path(innernet_tui.__file__).parent
FOLDER = SOURCE / "ui" / "kit" / "textual"
TUPLE_METHODS = {"_replace", "_asdict", "_make", "_fields"}


def names_in(file):
    """The private attributes that a file uses, and the names that it defines itself."""
    nodes = list(ast.walk(ast.parse(file.read_text("utf-8"))))
    used = {node.attr for node in nodes if isinstance(node, ast.Attribute) and re.match("_[a-z]", node.attr)}
    defined = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
    stored = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store))
    return used, defined | {getattr(node, "attr", getattr(node, "id", "")) for node in stored}


def test_no_private_name_of_a_library_is_used_outside_the_one_folder():
    files = [file for file in (SOURCE / "ui").rglob("*.py") if file.parent != FOLDER]
    ours = TUPLE_METHODS.union(*(names_in(file)[1] for file in files))
    for file in files:
        assert names_in(file)[0] <= ours, file
        assert not re.search(r"from (textual|rich)[\w.]*(\._| import .*\b_)", file.read_text("utf-8")), file


async def test_each_private_name_that_the_folder_uses_exists(backend, memory):
    used = set().union(*(names_in(file)[0] for file in FOLDER.glob("*.py")))
    ours = {"_stopping", "_read", *TUPLE_METHODS}
    # These belong to the terminal's driver, which a test app does not have. The terminal tests run on them.
    of_the_driver = {"_file", "_loop", "_app"}
    async with drive(InnernetApp(backend, "atlas")) as user:
        app = user.app
        owners = [app, app.screen, app.screen._compositor, app.console, TextArea(), Style()]
        assert [name for name in used - ours - of_the_driver if not any(hasattr(owner, name) for owner in owners)] == []
