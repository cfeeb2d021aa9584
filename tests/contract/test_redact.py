"""`redact` and `delete`, as any backend shows them."""

import pytest
import zstandard

from innernet_tui.errors import NotFound
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Ref
from innernet_tui.model.reviews import ReadPage
from tests.contract.support import diverge, head, listing, resolve, save, texts

SECRET = "Zebrafish4711"


def leak(memory):
    """The secret in every kind of place, with commits before and after that do not hold it."""
    clean = save(memory, {"clean": "Nothing here.\n"})
    diverge(
        memory,
        {"plan": f"pin: {SECRET}\n\nowner: a\n"},
        {"plan": f"pin: {SECRET}\n\nowner: b\n"},
        {"plan": f"pin: {SECRET}\n\nowner: c\n"},
    )
    resolve(memory, "plan", "branch")
    save(memory, {"config": f'{{"pin": "{SECRET}"}}'}, kind="node", message=f"Set {SECRET}")
    save(memory, {f"about {SECRET}": "One.\n", "about redacted": "Two.\n"})
    memory.branches.fork(f"try-{SECRET}", summary=f"Try {SECRET}")
    save(memory, {"tried": "Tried.\n"}, f"try-{SECRET}")
    memory.branches.merge(f"try-{SECRET}")
    overlapped = save(memory, {"price": "price: 1\n"})
    save(memory, {"price": "price: 2\n"})
    memory.history.undo(overlapped)
    save(memory, {"long": f"The pin of the front door is set to {SECRET}.\n"})
    memory.pages.supersede("long", f"pin of the front door is set to {SECRET}", "door is open")
    memory.captures.add([NewCapture(f"door: {SECRET}", key=SECRET, tags=(SECRET,))])
    memory.comments.start("idea", f"Is {SECRET} real?", page="plan", quote=SECRET)
    memory.reviews.mark(
        "idea", [ReadPage("plan", *(memory.pages.read("plan", branch=on).version for on in ("idea", None)))]
    )
    memory.handoffs.write(f"Use {SECRET}.", scope=SECRET)
    assert memory.search(SECRET).hits
    return clean


def dump(memory):
    return zstandard.ZstdDecompressor().decompressobj().decompress(b"".join(memory.backup())).decode()


def test_the_text_goes_from_all_history_and_everything_else_stays(backend, memory):
    clean = leak(memory)
    before, revision, commits = texts(memory), memory.revision(), memory.history.log(limit=99).commits
    since_read = memory.reviews.since_read("idea", [Ref("plan", "dimension")])
    found = memory.redact(SECRET + "\n", dry_run=True)
    assert {place.kind for place in found.found} == {
        "page",
        "node",
        "branch",
        "message",
        "capture",
        "handoff",
        "threads",
        "comments",
    }
    assert (found.commit, memory.revision()) == (None, revision)
    assert SECRET not in repr(found)

    done = memory.redact(SECRET)
    assert (head(memory).hash, head(memory).action, head(memory).author) == (done.commit, "redact", "tester")
    assert memory.verify().problems == ()
    stored = dump(memory)
    assert SECRET[:7].lower() not in stored.lower()
    assert not memory.search(SECRET).hits
    assert texts(memory) == {
        name.replace(SECRET, "redacted-2"): text.replace(SECRET, "[redacted]") for name, text in before.items()
    }
    changed = [commit.hash for commit in commits[:-2]]  # all but genesis and `clean`
    assert memory.history.commit(clean).hash == clean
    assert not [hash for hash in changed if hash[:7] in stored]
    assert memory.handoffs.read(scope="[redacted]").head == memory.history.log(limit=2).commits[1].hash
    (thread,) = memory.comments.list("idea").threads
    assert (thread.quote, thread.outdated, thread.comments[0].text) == ("[redacted]", False, "Is [redacted] real?")
    assert memory.reviews.since_read("idea", [Ref("plan", "dimension")]) == since_read
    assert listing(memory) == {"plan": "modified"}  # the resolution still holds
    assert memory.branches.merge("idea").merged
    assert memory.redact(SECRET).found == ()
    assert backend.memory(backend.restore(memory.backup(), slug="copy").slug).verify().ok


def test_a_word_of_the_program_s_own_can_be_redacted_too(memory):
    diverge(memory, {"plan": "Both trunk and active.\n"}, {"a": "A.\n"}, {"b": "merged\n"})
    memory.branches.merge("idea")
    for word in ("trunk", "merged", "save", head(memory).hash[5:9]):
        memory.redact(word)
        assert memory.verify().problems == ()
    assert memory.branches.get("idea").status == "merged"


def test_a_deleted_project_frees_its_slug_and_leaves_the_others(backend, memory):
    other = backend.memory(backend.create_project("other").slug)
    leak(other)
    leak(memory)
    assert other.delete().slug == "other"
    with pytest.raises(NotFound):
        other.revision()
    assert [project.slug for project in backend.projects().projects] == ["atlas"]
    assert memory.search(SECRET).hits
    assert memory.verify().problems == ()
    backend.create_project("other")
    assert (texts(other), other.search(SECRET).hits, other.verify().problems) == ({}, (), ())
