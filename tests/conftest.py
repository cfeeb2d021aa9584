import os
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from innernet_tui.engine import open_engine
from innernet_tui.model.actors import Actor
from tests.postgres import Cluster, find_programs
from tests.server.running import RunningServer
from tests.systems import move_home

TESTER = Actor("tester", "cli")
BACKENDS = {"contract": ["sqlite", "postgres", "remote"], "ui": ["sqlite", "remote"]}

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test sees or writes the settings, drafts and store of whoever runs it."""
    home = tmp_path_factory.mktemp("home")
    for name in [name for name in os.environ if name.startswith(("INNERNET_", "GIT_"))]:
        monkeypatch.delenv(name)
    for name in ("NO_COLOR", "FORCE_COLOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    move_home(monkeypatch, home)
    return home


@pytest.fixture(scope="session")
def postgres():
    programs = find_programs()
    if programs is None:
        # CI installs it, so there a skip would hide a fault.
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PostgreSQL is not installed")
    with Cluster(programs) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, tmp_path):
    """What `--db` takes, for an empty store of each kind."""
    if request.param == "sqlite":
        return str(tmp_path / "memory.db")
    return request.getfixturevalue("postgres").new_store()


@pytest.fixture(scope="session")
def sqlite_server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with RunningServer(folder / "memory.db", folder) as running:
        yield running


@pytest.fixture
def backend(request, tmp_path):
    """An empty backend: on SQLite, or of each kind that `pytest_generate_tests` lists for the test's folder."""
    kind = getattr(request, "param", "sqlite")
    if kind == "remote":
        server = request.getfixturevalue("sqlite_server")
        server.reset()
        yield server.backend()
        return
    store = request.getfixturevalue("postgres").new_store() if kind == "postgres" else tmp_path / "memory.db"
    with closing(open_engine(store, TESTER)) as opened:
        yield opened


def pytest_generate_tests(metafunc):
    kinds = BACKENDS.get(metafunc.definition.path.relative_to(Path(__file__).parent).parts[0])
    if kinds and "backend" in metafunc.fixturenames:
        metafunc.parametrize("backend", kinds, indirect=True)


@pytest.fixture
def memory(backend):
    return backend.memory(backend.create_project("atlas", name="Atlas").slug)
