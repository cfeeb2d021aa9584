import pytest
import zstandard

from innernet_tui.errors import AlreadyExists, InvalidInput
from tests.contract.support import diverge, listing, resolve, save, texts


@pytest.fixture
def lived_in(memory):
    diverge(memory, {"a": "0", "b": "0", "c": "0"}, {"b": "1", "c": "1"}, {"a": "2", "b": "2", "c": "2"})
    save(memory, {"n": '{"type": "person"}'}, kind="node")
    memory.handoffs.write("stopped at 价格", scope="pricing")
    memory.branches.merge("idea")
    resolve(memory, "b", "content", "both")
    memory.history.undo(memory.pages.rename("a", "renamed").commit)
    memory.branches.fork("later", summary="Not now")
    memory.branches.park("later")
    return memory


def whole(memory):
    logs = [memory.history.log(branch=branch) for branch in (None, "idea", "later")]
    pages = [texts(memory, at=commit.hash) for log in logs for commit in log.commits]
    return (
        logs,
        pages,
        listing(memory),
        memory.branches.list(status=None),
        memory.handoffs.trail(),
        memory.search("价格"),
    )


def rewritten(backup, change):
    return [zstandard.compress(change(zstandard.ZstdDecompressor().decompressobj().decompress(b"".join(backup))))]


def test_a_restored_memory_is_the_same_with_the_same_hashes(backend, lived_in):
    assert backend.restore(lived_in.backup(), slug="copy").name == "Atlas"
    copy = backend.memory("copy")
    assert whole(copy) == whole(lived_in)
    save(copy, {"new": "page"})
    assert copy.verify().ok
    assert lived_in.verify().ok


def test_a_backup_is_of_the_moment_it_began(backend, lived_in):
    stream = lived_in.backup()
    first = next(stream)
    before = whole(lived_in)
    save(lived_in, {"late": "write"})
    backend.restore([first, *stream], slug="copy")
    assert whole(backend.memory("copy")) == before


def test_a_restore_never_replaces_a_project(backend, lived_in):
    with pytest.raises(AlreadyExists):
        backend.restore(list(lived_in.backup()))


@pytest.mark.parametrize(
    "change",
    [
        lambda data: data.replace(b'"text":"both"', b'"text":"bath"'),
        lambda data: data.replace(b"Fork later", b"Fork sooner"),
        lambda data: data.replace(b"stopped at", b"started at"),
        lambda data: data.replace(b'"version":', b'"version":9', 1),
        lambda data: data[: data.rindex(b"\n", 0, -1) + 1],
        lambda data: data[: len(data) // 2],
        lambda data: data[: data.index(b"\n") + 1] + b"[]\n",
        lambda data: b"",
    ],
)
def test_a_damaged_backup_restores_nothing(backend, lived_in, change):
    with pytest.raises(InvalidInput):
        backend.restore(rewritten(lived_in.backup(), change), slug="copy")
    assert backend.projects().total == 1


def test_a_file_that_is_not_a_backup(backend):
    with pytest.raises(InvalidInput, match="not an innernet backup"):
        backend.restore([b"# A page\n"])
