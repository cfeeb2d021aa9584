from contextlib import ExitStack
from pathlib import Path
from tempfile import mkdtemp

import pytest

from innernet_tui.folders.links import FolderLink
from innernet_tui.model.actors import Actor
from innernet_tui.model.branches import Resolution
from innernet_tui.model.pages import Edit
from tests.folders.case_blind_disk import CannotMount, ignores_case, mounted

# Three facts that are far enough apart to merge.
PRICING = "It costs $12.\n\nWe open at nine.\n\nAsk Ana.\n"


@pytest.fixture(scope="session")
def case_blind_disk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("disk")
    if ignores_case(folder):
        yield folder
        return
    with ExitStack() as stack:
        try:
            mount = stack.enter_context(mounted(folder))
        except CannotMount as error:
            pytest.skip(f"No disk that ignores letter case can be mounted: {error}")
        yield mount


@pytest.fixture
def disk(request, tmp_path):
    """Where a test keeps its folders."""
    if getattr(request, "param", "usual") == "usual":
        return tmp_path
    return Path(mkdtemp(dir=request.getfixturevalue("case_blind_disk")))


on_both_disks = pytest.mark.parametrize("disk", ["usual", "case-blind"], indirect=True)
here_and_remote = pytest.mark.parametrize("backend", ["sqlite", "remote"], indirect=True)


@pytest.fixture
def make_folder(disk):
    def make(files, name="notes"):
        (disk / name).mkdir(exist_ok=True)
        for path, content in files.items():
            file = disk / name / path
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content.encode() if isinstance(content, str) else content)
        return disk / name

    return make


def texts(memory, branch=None):
    listed = memory.pages.list(branch=branch).pages
    return {page.name: memory.pages.read(page.name, kind=page.kind, branch=branch).content for page in listed}


def files_in(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def link_to(backend, folder, project="notes", **options):
    return FolderLink(str(folder.resolve()), backend.location, not backend.is_local, True, project, **options)


def someone_else(backend, name="agent"):
    return backend.acting_as(Actor(name, "mcp")).memory("notes")


def settle(memory, branch, take):
    """Resolve every conflict of a branch one way, and merge it."""
    if conflicts := memory.branches.diff(branch).conflicts:
        memory.branches.resolve(branch, [Resolution(change.name, take, change.kind) for change in conflicts])
    memory.branches.merge(branch)


def rewrite(memory, name, old, new, branch=None):
    page = memory.pages.read(name, branch=branch)
    assert old in page.content
    memory.pages.save([Edit(name, page.content.replace(old, new), base=page.version)], branch=branch)
