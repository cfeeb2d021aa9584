"""The names at the top of the package, and the examples in docs/python.md."""

import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import innernet_tui
from innernet_tui import Edit, InnernetError, merge_text, open_memory
from innernet_tui.connect.keys import save_key
from innernet_tui.engine import open_engine
from innernet_tui.ui.resolve.conflict import Conflict, Sides
from innernet_tui.ui.resolve.resolver import Resolver
from tests.conftest import TESTER

ROOT = Path(__file__).parent.parent
EXAMPLES = "".join(re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text("utf-8")))


@pytest.fixture
def db(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with closing(open_engine(tmp_path / "memory.db", TESTER)) as engine:
        engine.create_project("atlas")
    return tmp_path / "memory.db"


def python(*arguments):
    return subprocess.run([sys.executable, *arguments], cwd=ROOT, capture_output=True, text=True)


def last_writer(**where):
    with open_memory(**where) as memory:
        commit = memory.history.log(limit=1).commits[0]
    return commit.author, commit.trigger


def test_the_examples_on_a_local_memory(db, monkeypatch):
    monkeypatch.setenv("INNERNET_DB", str(db))
    monkeypatch.setenv("INNERNET_AUTHOR", "ana")
    exec(EXAMPLES, {})
    assert last_writer() == ("ana", "api")


def test_the_examples_through_a_server_with_a_saved_key(sqlite_server, monkeypatch):
    sqlite_server.reset()
    sqlite_server.backend("ben").create_project("atlas")
    with pytest.raises(InnernetError, match="no key"), open_memory("atlas", remote=sqlite_server.url):
        pass
    save_key(sqlite_server.url, sqlite_server.key("ben"))
    assert last_writer(remote=sqlite_server.url) == ("ben", "genesis")
    monkeypatch.setenv("INNERNET_URL", sqlite_server.url)
    exec(EXAMPLES, {})
    assert last_writer() == ("ben", "api")


def test_among_several_projects_the_linked_repo_s_is_meant(db, tmp_path):
    with closing(open_engine(db, TESTER)) as engine:
        engine.create_project("other")
    with pytest.raises(InnernetError, match=r"2 projects .*open_memory\(name\)"), open_memory(db=db):
        pass
    (tmp_path / ".innernet").mkdir()
    (tmp_path / ".innernet" / "connection.json").write_text(json.dumps({"slug": "other"}))
    with open_memory(db=db) as memory:
        assert memory.slug == "other"


@pytest.mark.parametrize(
    ("given", "says"),
    [
        ({"name": "atlsa"}, "Did you mean 'atlas'"),
        ({"name": ""}, "empty"),
        ({"db": ""}, "empty"),
        ({"db": "."}, "is a folder.*`db`"),
        ({"db": "missing.db"}, "no project"),
        ({"db": "sqlite://memory.db"}, "use `remote`"),
        ({"remote": "memory"}, "`db` and `remote`"),
    ],
)
def test_a_memory_that_is_not_found_fails_on_opening(db, given, says):
    with pytest.raises(InnernetError, match=says), open_memory(**{"db": db, **given}):
        pass


def test_the_store_is_closed_also_after_an_error(db):
    log = db.with_name("memory.db-wal")  # SQLite removes it with the last connection
    with pytest.raises(KeyError), open_memory(db=db) as memory:
        memory.pages.save([Edit("a", "Kept.\n")])
        assert log.exists()
        raise KeyError
    assert not log.exists()


@pytest.mark.parametrize("saved", [lambda text: text.replace("\n", "\r\n"), lambda text: "\ufeff" + text])
@pytest.mark.parametrize("side", range(3))
def test_line_ends_and_a_bom_do_not_change_a_merge(saved, side):
    texts = ["One.\n\nTwo.\n", "First.\n\nTwo.\n", "One.\n\nSecond.\n"]
    texts[side] = saved(texts[side])
    assert merge_text(*texts).text == "First.\n\nSecond.\n"


PLANS = "# Plans\n\nA seat costs $12.\n\nThe trial lasts 14 days.\n\nSupport is by mail.\n\n"


def two_plans(price, days, between=""):
    return PLANS.replace("$12.\n", f"${price}.\n{between}").replace("14", days)


@pytest.mark.parametrize(
    ("texts", "choices"),
    [
        ((PLANS, PLANS.replace("12", "15"), PLANS.replace("14", "30")), 0),
        ((PLANS, two_plans("15", "7"), two_plans("9", "30")), 1),
        ([two_plans(*values, "\nThis stays.\n" * 25) for values in (("12", "14"), ("15", "7"), ("9", "30"))], 2),
        ((PLANS, PLANS.replace("A seat", "owner: Ana\n\nA seat"), PLANS + "owner: Ben\n"), 1),
    ],
)
def test_choices_is_how_often_a_side_must_be_taken_in_the_resolver(texts, choices):
    resolver, taken = Resolver(Conflict("a", "dimension", *texts, Sides("base", "trunk", "branch"))), 0
    assert resolver.choices_left == choices
    while resolver.undecided:
        resolver.go_to_undecided()
        resolver.take("trunk")
        taken += 1
    assert merge_text(*texts).choices == taken == choices


def test_importing_the_package_loads_nothing_else_of_it_and_no_library():
    loaded = python("-c", "import sys; had = set(sys.modules); import innernet_tui; print(*set(sys.modules) - had)")
    names = loaded.stdout.split()
    assert [name for name in names if name.partition(".")[0] not in sys.stdlib_module_names] == ["innernet_tui"]
    assert all(hasattr(innernet_tui, name) for name in innernet_tui.__all__) and not hasattr(innernet_tui, "open")
    assert python("-m", "innernet_tui", "--version").stdout == f"innernet-tui {innernet_tui.__version__}\n"


def test_a_type_checker_passes_the_examples_and_catches_slips(tmp_path):
    slips = "innernet_tui.open_memroy()\nmemory.pages.raed('a')\nclash.text.upper()\n"
    (tmp_path / "script.py").write_text(EXAMPLES + slips, "utf-8")
    cache = f".mypy_cache/{sys.platform}"
    checked = python("-m", "mypy", "--cache-dir", cache, tmp_path / "script.py")
    assert re.findall(r'error: .* no attribute "(\w+)"', checked.stdout) == ["open_memroy", "raed", "upper"]
    assert checked.stdout.count("error:") == 3
