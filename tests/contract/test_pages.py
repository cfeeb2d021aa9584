import json
from functools import partial

import pytest

from innernet_tui.errors import AlreadyExists, InvalidInput, NotFound, StaleWrite, TooLarge
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.pages import ABSENT, Edit, Ref
from tests.contract.support import everything, head, save, texts


@pytest.mark.parametrize(
    "name", ["team/on call", "价格", "50% of a?b#c&d=e+f", "[b]old[/]", "'; DROP TABLE x; --", "a\\b", "x/diff", "%2F"]
)
def test_any_name_and_text_come_back_as_given(memory, name):
    content = "no final line end, \x1b[31m, \u202e, \t, 👩‍👩‍👧 \u2028 "
    save(memory, {name: content})
    assert texts(memory) == {name: content}


def test_line_ends_and_a_bom_are_no_change(memory):
    save(memory, {"page": "one\ntwo\n"})
    assert save(memory, {"page": "\ufeffone\r\ntwo\r\n"}) is None
    assert memory.history.log().total == 2


def test_letter_case_and_unicode_form_name_one_page(memory):
    save(memory, {"Café": "one"})
    save(memory, {"CAFE\u0301": "two"})
    assert texts(memory) == {"Café": "two"}
    with pytest.raises(InvalidInput, match="one page"):
        save(memory, {"a": "1", "A": "2"})


@pytest.mark.parametrize("name", ["", " ", "a\nb", "../up", "/root", "a//b", "a/./b", "x" * 201])
def test_a_bad_name_refuses_the_whole_save(memory, name):
    with pytest.raises(InvalidInput):
        save(memory, {"fine": "text", name: "text"})
    assert texts(memory) == {}


def test_the_size_limit_is_in_bytes(memory):
    save(memory, {"full": "x" * PAGE_BYTES})
    with pytest.raises(TooLarge, match="5 MB"):
        save(memory, {"over": "é" * (PAGE_BYTES // 2 + 1)})


def test_binary_content_is_refused(memory):
    with pytest.raises(InvalidInput, match="NUL"):
        save(memory, {"page": "a\0b"})


def test_a_save_counts_what_it_did_in_one_commit(memory):
    save(memory, {"edited": "1", "removed": "1", "same": "1"})
    saved = memory.pages.save([Edit("edited", "2"), Edit("removed", None), Edit("same", "1"), Edit("added", "")])
    assert (saved.added, saved.modified, saved.removed, saved.commit) == (1, 1, 1, head(memory).hash)
    assert [page.version for page in saved.pages[:2]] == [memory.pages.read("edited").version, ABSENT]
    assert texts(memory) == {"added": "", "edited": "2", "same": "1"}


def test_a_missing_page_suggests_the_nearest(memory):
    save(memory, {"pricing": "1", "roadmap": "2"})
    for call in (lambda: memory.pages.read("pricng"), lambda: save(memory, {"pricng": None})):
        with pytest.raises(NotFound, match=r"Did you mean 'pricing'\?"):
            call()


@pytest.mark.parametrize("branch", [None, "idea"])
def test_the_list_is_paged_and_filtered(memory, branch):
    save(memory, {f"Page {n}": "x" for n in range(8)} | {"100%": "x", "ÄRGER": "x"})
    save(memory, {"a node": "{}"}, kind="node")
    memory.branches.fork("idea")
    save(memory, {"Page 3": None, "Page 4": "edited", "Page 9": "new"}, branch)
    fetch = partial(memory.pages.list, branch=branch)
    names = ["100%", *(f"Page {n}" for n in (0, 1, 2, 4, 5, 6, 7, 9)), "ÄRGER", "a node"]
    assert [page.name for page in everything(fetch, "pages")] == names
    assert ([page.name for page in fetch(skip=9).pages], fetch(limit=1).total) == (names[9:], 11)
    for filters, found in (({"contains": "%"}, "100%"), ({"contains": "Är"}, "ÄRGER"), ({"kind": "node"}, "a node")):
        assert ([page.name for page in fetch(**filters).pages], fetch(**filters).total) == ([found], 1)


def test_every_version_reads_back(memory):
    versions = ["".join(f"line {n}\n" for n in range(count)) for count in range(1, 70)]
    commits = [save(memory, {"page": text}) for text in versions]
    assert [memory.pages.read("page", at=commit[:10]).content for commit in commits] == versions


def test_many_pages_are_read_in_the_order_asked(memory):
    save(memory, {"a": "1", "b": "2"})
    assert [page.content for page in memory.pages.read_many([Ref("b"), Ref("a")])] == ["2", "1"]


def test_a_stale_write_changes_nothing_and_carries_a_proposal(memory):
    save(memory, {"page": "one\n\ntwo\n\nthree\n"})
    seen = memory.pages.read("page")
    save(memory, {"page": "ONE\n\ntwo\n\nthree\n"})
    with pytest.raises(StaleWrite) as refusal:
        memory.pages.save([Edit("other", "x"), Edit("page", "one\n\ntwo\n\nTHREE\n", base=seen.version)])
    (stale,) = refusal.value.pages
    assert (stale.base, stale.current) == (seen.content, memory.pages.read("page"))
    assert texts(memory) == {"page": "ONE\n\ntwo\n\nthree\n"}
    memory.pages.save([Edit("page", stale.proposal.content, base=stale.current.version)])
    assert texts(memory) == {"page": "ONE\n\ntwo\n\nTHREE\n"}


@pytest.mark.parametrize(("content", "base"), [("mine", ABSENT), ("mine", "not a version"), (None, "0" * 40)])
def test_creating_or_removing_from_the_wrong_version_is_stale(memory, content, base):
    save(memory, {"page": "theirs"})
    with pytest.raises(StaleWrite) as refusal:
        memory.pages.save([Edit("page", content, base=base)])
    assert refusal.value.pages[0].proposal.content is None
    assert texts(memory) == {"page": "theirs"}


def test_a_stale_write_never_shows_another_projects_text(backend, memory):
    backend.create_project("other", edits=[Edit("page", "secret")])
    save(memory, {"page": "ours"})
    with pytest.raises(StaleWrite) as refusal:
        memory.pages.save([Edit("page", "x", base=backend.memory("other").pages.read("page").version)])
    assert refusal.value.pages[0].base is None


def test_a_nodes_key_order_is_no_change_and_its_numbers_are_kept(memory):
    save(memory, {"n": '{"type": "decision", "price": 1.10, "id": 12345678901234567890123}'}, kind="node")
    assert save(memory, {"n": '{"id":12345678901234567890123,"price":1.10,"type":"decision"}'}, kind="node") is None
    node = memory.pages.read("n", kind="node")
    assert '"price": 1.10' in node.content
    assert json.loads(node.content)["id"] == 12345678901234567890123
    with pytest.raises(NotFound):
        memory.pages.read("n")


@pytest.mark.parametrize(
    "text",
    ["{", "[]", '{"type": "robot"}', '{"type": []}', '{"a": 1, "a": 2}', '{"a": NaN}', '{"a": "\\ud800"}']
    + [pytest.param('{"a":' * depth + "1" + "}" * depth, id=f"{depth} deep") for depth in (65, 100_000)],
)
def test_a_bad_node_is_refused(memory, text):
    with pytest.raises(InvalidInput):
        save(memory, {"n": text}, kind="node")


def test_a_node_may_nest_up_to_the_limit(memory):
    assert save(memory, {"n": '{"a":' * 64 + "1" + "}" * 64}, kind="node")


def test_a_rename_never_replaces_a_page(memory):
    save(memory, {"a": "1", "b": "2"})
    with pytest.raises(AlreadyExists):
        memory.pages.rename("a", "B")
    memory.pages.rename("a", "c")
    memory.pages.rename("b", "B")
    assert texts(memory) == {"B": "2", "c": "1"}
    with pytest.raises(NotFound, match="renamed to 'c'"):
        memory.pages.read("a")


def test_versions_tell_a_page_that_went_from_one_that_never_was(memory):
    save(memory, {"Kept": "1", "removed": "2", "renamed": "3"})
    memory.branches.fork("idea")
    save(memory, {"removed": None}, "idea")
    memory.pages.rename("renamed", "other", branch="idea")
    refs = [Ref("kept"), Ref("kept", "node"), Ref("never"), Ref("removed"), Ref("renamed")]
    found = {entry.name: entry.version for entry in memory.pages.versions(refs, branch="idea")}
    assert found == {"Kept": memory.pages.read("kept").version, "removed": ABSENT, "renamed": ABSENT}
