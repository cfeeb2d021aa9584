"""The rarer ways to find a file's base, and what the folder's branch then shows a reviewer."""

import pytest

from innernet_tui.folders.import_folder import import_folder
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.folders import Base, Sender, SentFile
from innernet_tui.model.pages import Edit, Ref
from tests.folders.conftest import PRICING, link_to, rewrite, settle, someone_else, texts
from tests.folders.team import Team

OTHER = "Something else altogether.\n"


@pytest.fixture
def memory(backend):
    return backend.memory("notes")


@pytest.fixture
def send(backend, make_folder):
    """Write these pages' files into a folder, where None removes one, and import or sync it."""

    def send(folder="notes", *, syncs=False, branch=None, prune=False, **pages):
        place = make_folder({f"{name}.md": text for name, text in pages.items() if text is not None}, folder)
        for name in [name for name, text in pages.items() if text is None]:
            (place / f"{name}.md").unlink()
        if syncs:
            return sync_folder(backend, link_to(backend, place, branch=branch))
        return import_folder(backend, place, project="notes", branch=branch, prune=prune)

    return send


def priced(price="$12", hour="nine", who="Ana"):
    return PRICING.replace("$12", price).replace("nine", hour).replace("Ana", who)


def shown(memory, branch, name="pricing"):
    """The change's status, and the fork point's text."""
    (sides,) = memory.branches.compare(branch, [Ref(name)])
    return sides.change.status, sides.base.content if sides.base else None


def test_an_edit_follows_its_page_and_not_the_one_that_took_its_name(send, memory):
    send(pricing=PRICING)
    memory.pages.rename("pricing", "plans")
    memory.pages.save([Edit("pricing", OTHER)])
    send(pricing=priced("$13"))
    assert texts(memory) == {"plans": priced("$13"), "pricing": OTHER}


def test_a_page_that_was_made_anew_takes_the_clash(send, memory):
    send(pricing=PRICING)
    memory.pages.save([Edit("pricing", None)])
    memory.pages.save([Edit("pricing", priced("$15"))])
    settle(memory, send(pricing=priced("$13")).waits_on, "branch")
    assert texts(memory) == {"pricing": priced("$13")}


def test_a_folder_that_syncs_does_not_start_from_anothers_import(send, memory):
    send(syncs=True, faq=OTHER)
    send("elsewhere", pricing=PRICING)
    assert send(syncs=True, pricing=priced("$13")).conflicts
    assert texts(memory)["pricing"] == PRICING


def test_a_checkout_does_not_start_from_anothers_import(backend, tmp_path, send, memory):
    team = Team(backend, tmp_path, {"faq": OTHER})
    team.robin.sync()
    send("elsewhere", pricing=PRICING)
    dana = team.clone("Dana")
    dana.write(pricing=priced("$13"))
    assert dana.sync().conflicts
    assert texts(memory)["pricing"] == PRICING


def test_a_fresh_checkout_finds_the_import_of_a_page_that_was_renamed_back(send, memory):
    send(pricing=PRICING)
    send(pricing=None, plans=PRICING)
    memory.pages.rename("plans", "pricing")
    rewrite(memory, "pricing", "$12", "$15")
    send("checkout", pricing=priced(hour="ten"))
    assert texts(memory) == {"pricing": priced("$15", "ten")}


def test_a_fresh_checkout_prefers_the_import_of_its_own_path(send, memory):
    send(pricing=PRICING, faq=OTHER)
    for old, new in (("pricing", "plans"), ("faq", "pricing")):
        memory.pages.rename(old, new)
    send("checkout", pricing=priced("$13"))
    assert texts(memory) == {"plans": priced("$13"), "pricing": OTHER}


def test_prune_removes_a_node_from_before_imports_were_kept(backend, make_folder, memory):
    edits = [Edit("kept", "{}", "node"), Edit("gone", '{"a": 1}', "node")]
    backend.create_project("notes", edits=edits, message="Import notes")
    import_folder(backend, make_folder({"kept.node.json": "{}"}), prune=True)
    assert list(texts(memory)) == ["kept"]


def test_a_file_goes_on_from_what_it_sent_to_a_branch_that_is_now_merged(send, memory):
    send(pricing=PRICING)
    memory.branches.fork("draft")
    send(pricing=priced("$13"), branch="draft")
    memory.branches.merge("draft")
    assert not send(pricing=priced("$14")).conflicts
    assert texts(memory)["pricing"] == priced("$14")


def test_a_held_writers_text_on_a_parked_branch_is_sent_again(backend, send, make_folder, memory):
    send(pricing=PRICING)
    memory.branches.protect(on=True)
    agent = backend.acting_as(Actor("agent", "mcp"))
    memory.branches.park(import_folder(agent, make_folder({"pricing.md": priced("$13")})).branch)
    import_folder(agent, make_folder({"faq.md": OTHER, "pricing.md": priced("$13")}))
    second = import_folder(agent, make_folder({"pricing.md": priced("$13", "ten")}))
    assert texts(memory, second.branch)["pricing"] == priced("$13", "ten")


def test_each_folders_clash_with_one_page_is_settled_by_itself(send, memory):
    for folder in ("ana", "bo"):
        send(folder, syncs=True, pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    first = send("ana", syncs=True, pricing=priced("$13")).waits_on
    assert send("bo", syncs=True, pricing=priced("$14")).waits_on != first
    settle(memory, first, "trunk")
    assert not send("ana", syncs=True).conflicts
    assert send("bo", syncs=True).conflicts


def test_a_clash_after_the_merge_starts_the_next_branch(send, memory):
    send(syncs=True, pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    settle(memory, send(syncs=True, pricing=priced("$13")).waits_on, "branch")
    send(syncs=True)
    rewrite(memory, "pricing", "nine", "ten")
    assert send(syncs=True, pricing=priced("$13", "six")).waits_on == "folder-notes-2"


def test_a_file_that_waits_and_changes_its_extension_takes_its_clash_along(backend, send, make_folder, memory):
    send(syncs=True, pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    send(syncs=True, pricing=priced("$13"))
    make_folder({"pricing.mdx": priced("$15")})
    assert not send(syncs=True, pricing=None).conflicts
    assert memory.branches.list().total == 0


def test_a_file_that_goes_back_to_the_last_shared_text_still_shows_as_a_clash(send, memory):
    send(pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    send(pricing=priced(hour="ten"))
    rewrite(memory, "pricing", "ten", "six")
    assert shown(memory, send(pricing=PRICING).waits_on) == ("conflict", None)


def test_a_removal_clashes_even_if_the_page_is_back_at_the_last_shared_text(send, memory):
    send(pricing=PRICING, faq=OTHER)
    rewrite(memory, "pricing", "$12", "$15")
    send(pricing=priced(hour="ten"))
    memory.pages.save([Edit("pricing", PRICING)])
    assert shown(memory, send(pricing=None, prune=True).waits_on) == ("conflict", priced("$15", "ten"))


def test_a_clash_on_a_branch_is_shown_from_where_that_branch_left_trunk(send, memory):
    send(pricing=PRICING)
    memory.branches.fork("draft")
    send(pricing=priced(hour="ten"), branch="draft")
    rewrite(memory, "pricing", "Ana", "Bo")
    send(pricing=priced(hour="six"), branch="draft")
    rewrite(memory, "pricing", "$12", "$15", "draft")
    assert shown(memory, send(pricing=priced("$13", "six"), branch="draft").waits_on)[1] == PRICING


def test_the_removal_of_a_page_that_only_a_branch_has_waits(send, memory):
    send(faq=OTHER)
    memory.branches.fork("draft")
    send(pricing=PRICING, branch="draft")
    memory.pages.save([Edit("pricing", None)], branch="draft")
    assert shown(memory, send(pricing=priced("$13"), branch="draft").waits_on) == ("added", None)


def test_a_change_by_someone_else_is_shown_from_the_text_that_the_file_came_from(backend, send, memory):
    send(pricing=PRICING, faq=OTHER)
    rewrite(someone_else(backend), "pricing", "$12", "$15")
    rewrite(someone_else(backend), "pricing", "$15", "$16")
    assert shown(memory, send(pricing=None, prune=True).waits_on) == ("conflict", PRICING)


def test_a_clash_shows_even_if_the_page_is_back_at_the_last_shared_text(send, memory):
    send(pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    send(pricing=priced(hour="ten"))
    memory.pages.save([Edit("pricing", PRICING)])
    assert shown(memory, send(pricing=priced(hour="six")).waits_on) == ("conflict", None)


def test_a_clash_with_a_page_that_was_not_on_trunk_when_the_file_left_it(send, memory):
    send(faq=OTHER)
    memory.branches.fork("draft")
    send(pricing=PRICING, branch="draft")
    rewrite(memory, "pricing", "$12", "$15", "draft")
    memory.branches.merge("draft")
    assert shown(memory, send(pricing=priced("$13")).waits_on) == ("conflict", None)


def test_a_page_that_only_a_branch_has_is_new_to_trunk(send, memory):
    send(faq=OTHER)
    memory.branches.fork("draft")
    send(pricing=PRICING, branch="draft")
    assert send().added == 1


def test_two_new_files_that_wait_are_two_pages(send, memory):
    copies = {"pricing 2": priced("$13"), "pricing 3": priced("$14")}
    memory.branches.merge(send(syncs=True, pricing=PRICING, **copies).waits_on)
    assert texts(memory) == {"pricing": PRICING, **copies}
    assert memory.verify().ok


def test_a_fresh_checkout_does_not_start_from_what_a_sync_sent(send, memory):
    send(syncs=True, pricing=PRICING)
    assert send("checkout", pricing=priced("$13")).conflicts


def test_only_a_new_folder_joins_the_branch_where_the_last_import_waits(send, memory):
    send(pricing=PRICING)
    send("other", faq=OTHER)
    rewrite(memory, "pricing", "$12", "$15")
    first = send(pricing=priced("$13")).waits_on
    assert send("other", pricing=priced("$14")).waits_on != first
    assert texts(memory, first)["pricing"] == priced("$13")


@pytest.mark.parametrize("marker", ["<<<<<<< HEAD", ">>>>>>> main"])
def test_gits_conflict_markers_are_refused_unless_they_are_an_example(send, memory, marker):
    assert not send(pricing=f"{PRICING}\n```\n{marker}\n```\n").refused
    assert "conflict markers" in send(pricing=f"{PRICING}\n{marker}\n").refused[0].why
    memory.pages.save([Edit("pricing", f"{PRICING}\n{marker}\n")])
    assert not send(pricing=f"{PRICING}\n{marker}\n").refused


def test_a_private_key_is_refused_also_if_only_its_body_is_new(send):
    def key(body):
        return f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{body}\n-----END RSA {'PRIVATE'} KEY-----\n"

    assert not send(pricing=key("...")).refused
    assert send(
        pricing=key("\n".join(["MIIEowIBAAKCAQEAx7Kq2mZp9Lw4Tn8Rv3Yb6Hd1Jf5Gs0Ac" + "Uw2Xe9Qz4Lk7Pm1N"] * 3))
    ).refused


def test_a_secret_that_git_has_published_is_no_edit_of_the_checkout(backend, tmp_path, memory):
    team = Team(backend, tmp_path, {"pricing": f"Use ghp_{'x7Kq2mZp9Lw4' * 3} here.\n\n{PRICING}"})
    team.robin.sync()
    assert not memory.redact("x7Kq2mZp9Lw4", dry_run=True).found


def test_a_first_sync_starts_from_the_last_import(send, memory):
    send(pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    assert not send("laptop", syncs=True, pricing=priced(hour="ten")).conflicts
    assert texts(memory)["pricing"] == priced("$15", "ten")


def test_a_fresh_checkout_does_not_write_over_someone_elses_clash(backend, send, make_folder, memory):
    send(pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    first = send(pricing=priced("$13")).waits_on
    checkout = make_folder({"pricing.md": priced("$14")}, "checkout")
    assert import_folder(backend.acting_as(Actor("Bo", "cli")), checkout, project="notes").waits_on != first
    assert texts(memory, first)["pricing"] == priced("$13")


def test_a_removal_from_a_branch_is_shown_from_trunks_text_now(send, memory):
    send(pricing=priced("$11"), faq=OTHER)
    send(pricing=PRICING)
    memory.branches.fork("draft")
    rewrite(memory, "pricing", "$12", "$15", "draft")
    assert shown(memory, send(pricing=None, branch="draft", prune=True).waits_on) == ("removed", PRICING)


def test_a_fresh_checkout_does_not_start_from_an_import_to_another_branch(send, memory):
    send(pricing=PRICING)
    rewrite(memory, "pricing", "$12", "$15")
    memory.branches.fork("draft")
    send("draft", pricing=priced("$15"), branch="draft")
    send("checkout", pricing=priced(hour="ten"))
    assert texts(memory)["pricing"] == priced("$15", "ten")


def test_the_memory_does_not_trust_what_a_folder_says_of_its_files(send, memory):
    send(pricing=PRICING)
    (page,) = memory.folders.look(sender := Sender("other", "other", "import")).pages
    base = Base("pricing", page.version, page.page, 1, 1, "trunk")
    files = [
        SentFile(" a.md", " a", content=OTHER),
        SentFile("pricing.node.json", "pricing", "node", "{}", base),
        SentFile("pricing.md", "pricing", content=priced("$13"), base=base._replace(branch="unheard-of")),
    ]
    assert [file.result for file in memory.folders.plan(sender, files).files] == ["refused", "waits", "waits"]
