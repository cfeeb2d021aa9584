"""Search: any query, ranked, by section, and always as of the newest write."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from innernet_tui.errors import InvalidInput
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.model.search import Hits
from tests.contract.support import everything, save


def names(memory, query, kind="dimension"):
    return [hit.name for hit in memory.search(query).hits if hit.kind == kind]


def marked(hit):
    return [hit.snippet[start:end] for start, end in hit.marks]


def test_a_hit_names_its_section_and_line_and_shows_the_match(memory):
    save(memory, {"ops": "# Ops\n\nIntro.\n\n## Backups\n\nNightly.\nWe keep snapshots for a week.\n"})
    (hit,) = memory.search("snapshot week").hits
    assert (hit.name, hit.title, hit.line, marked(hit)) == ("ops", "Backups", 7, ["snapshots", "week"])


def test_pages_nodes_handoffs_and_commits_are_found_in_that_order(memory):
    save(memory, {"a": "A walrus.\n"}, message="Start")
    save(memory, {"b": '{"content": "The walrus we met."}'}, kind="node", message="Meet a walrus")
    memory.handoffs.write("Feed the walrus.")
    kinds = [hit.kind for hit in memory.search("walrus").hits]
    assert (sorted(kinds[:2]), kinds[2:]) == (["dimension", "node"], ["handoff", "commit"])


def test_nothing_in_a_query_is_syntax(memory):
    save(memory, {"task": 'status: done\nUse c++ OR "rust", NOT c#.\n', "plain": "Use c.\n"})
    for query in ("status: done", '"rust', "OR", "c++", "c#", "NOT c#", "(done*", "^status", "-done", "_status"):
        assert names(memory, query) == ["task"], query
    for query in ("", " ", '"', "*", "%", "\\", "'; --", "\0", "x" * 5000, "a " * 2000, "\u0301"):
        assert memory.search(query).hits == (), query[:9]


def test_any_text_is_a_query_and_finds_itself(memory):
    @settings(max_examples=25)
    @given(st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r\n\ufeff"), max_size=12))
    def check(text):
        save(memory, {"page": f"anchor {text}\n"})
        assert names(memory, f"anchor {text}") == ["page"]

    check()


def test_accents_case_and_word_endings_do_not_matter(memory):
    save(memory, {"a": "The CAFÉ was deploying in Łódź.\n", "b": "A re\u0301sume\u0301 for Straße.\n"})
    for query, page in {"cafe": "a", "cafés": "a", "deployed": "a", "lodz": "a", "résumé": "b", "strasse": "b"}.items():
        assert names(memory, query) == [page], query


def test_a_chinese_word_is_found_inside_a_sentence(memory):
    save(memory, {"zh": "我们的定价按用量计算。\n", "other": "价格稳定。\n"})
    (hit,) = memory.search("定价").hits
    assert (hit.name, marked(hit)) == ("zh", ["定价"])
    assert names(memory, "按用量") == ["zh"]
    assert sorted(names(memory, "价")) == ["other", "zh"]


def test_the_last_word_matches_while_it_is_typed(memory):
    save(memory, {"a": "Monthly invoicing.\n"})
    for length in range(2, len("invoicing") + 1):
        assert names(memory, f"monthly {'invoicing'[:length]}") == ["a"], length
    assert memory.search("inv monthly").loose
    assert names(memory, "inv ") == []


def test_a_whole_word_ranks_above_one_that_it_begins(memory):
    save(memory, {"a": "A catalogue.\n", "b": "A cat.\n"})
    assert names(memory, "cat") == ["b", "a"]


def test_ledger_lines_rank_below_the_present(memory):
    old = "# Seats\n\nFree.\n\n## history\n- 2026-01-01 — seat: was seat by seat → now free\n"
    save(memory, {"pricing": old, "notes": f"{'Other words. ' * 99}A seat.\n"}, message="Start")
    assert [(hit.name, hit.past) for hit in memory.search("seat").hits][-2:] == [("notes", False), ("pricing", True)]


def test_a_word_in_a_pages_title_does_not_list_each_of_its_sections(memory):
    save(memory, {"zoo": "# Walrus\n\n## Food\n\nClams.\n\n## Sleep\n\nOn ice.\n\n## Noise\n\nA walrus roars.\n"})
    assert [hit.title for hit in memory.search("walrus").hits] == ["Walrus", "Noise"]
    assert [hit.title for hit in memory.search("walrus clams").hits] == ["Food"]
    assert [hit.title for hit in memory.search("zoo").hits if hit.kind == "dimension"] == ["Walrus"]


def test_the_best_of_hundreds_of_matches_comes_first_however_old_it_is(memory):
    save(memory, {"a": "# Tariff\n\nWhat it is.\n", "b": "Tariff, tariff and tariff.\n"}, message="Start")
    memory.search("tariff")
    save(
        memory, {f"page-{number}": "It mentions a tariff once, in passing.\n" for number in range(260)}, message="More"
    )
    assert names(memory, "tariff")[:2] == ["a", "b"]
    first = memory.search("tariff", limit=230)
    listed = [hit.name for hit in (*first.hits, *memory.search("tariff", cursor=first.next, limit=230).hits)]
    assert len(listed) == len(set(listed)) == 262


def test_paging_crosses_from_one_kind_to_the_next(memory):
    for number in range(4):
        save(memory, {f"page-{number}": "A walrus.\n"}, message=f"Walrus {number}")
        memory.handoffs.write(f"Walrus {number}")
    paged = everything(lambda **page: memory.search("walrus", **page), "hits")
    assert paged == list(memory.search("walrus").hits)
    assert len(paged) == 12
    with pytest.raises(InvalidInput):
        memory.search("walrus", cursor="nonsense")


def test_the_index_follows_edits_renames_removals_and_merges(memory):
    save(memory, {"a": "## One\nwalrus\n## Two\notter\n", "b": "otter\n"})
    assert sorted(names(memory, "otter")) == ["a", "b"]
    save(memory, {"a": "## Zero\nseal\n## Two\notter\n", "b": None})
    memory.pages.rename("a", "c")
    memory.branches.fork("idea")
    save(memory, {"d": "narwhal\n"}, "idea")
    assert (names(memory, "walrus"), names(memory, "otter"), names(memory, "narwhal")) == ([], ["c"], [])
    save(memory, {"c": "\n\n## Two\notter\n"})
    assert memory.search("otter").hits[0].line == 3
    memory.branches.merge("idea")
    assert names(memory, "narwhal") == ["d"]
    assert memory.verify().ok


def test_projects_do_not_mix(backend, memory):
    other = backend.memory(backend.create_project("other").slug)
    save(memory, {"ours": "walrus\n"})
    save(other, {"theirs": "walrus\n"})
    assert (names(other, "walrus"), names(memory, "walrus")) == (["theirs"], ["ours"])


def test_a_hit_on_a_name_shows_the_first_line_with_a_word(memory):
    memory.pages.save([Edit("walrus", '{"type": "person"}', "node"), Edit("walrus", "---\ntitle: Tusks\n---\n")])
    found = {(hit.snippet, hit.line) for hit in memory.search("walrus").hits if hit.kind != "commit"}
    assert found == {('"type": "person"', 1), ("title: Tusks", 1)}


def test_a_match_deep_in_a_megabyte_line_has_a_short_snippet(memory):
    save(memory, {"long": f"{'filler text ' * 87_000}walrus"}, message=f"{'filler text ' * 87_000}walrus")
    hits = memory.search("walrus").hits
    assert [(hit.kind, marked(hit)) for hit in hits] == [("dimension", ["walrus"]), ("commit", ["walrus"])]
    assert max(len(hit.snippet) for hit in hits) < 200


@pytest.mark.parametrize(
    ("written", "typed"),
    [
        ("call getUserProfile first", "profile"),
        ("the HTTPServer class", "server"),
        (unicodedata.normalize("NFD", "배포 계획을 검토했다"), "계획"),
        (unicodedata.normalize("NFD", "データベースを移行"), "ﾃﾞｰﾀﾍﾞｰｽ"),
        ("ＡＰＩ ２０２６", "api 2026"),
        ("de\xadploy\u200dment", "deployment"),
        ("שָׁלוֹם", "שלום"),
        ("الـكِتَاب ٢٠", "الكتاب 20"),
        ("کتابی", "كتابي"),
        ("ΟΔΌΣ", "οδος"),
    ],
)
def test_search_and_the_filters_agree_on_the_same_word(memory, written, typed):
    save(memory, {"page": f"{written}\n", written: "named\n"}, message=written)
    found = memory.search(typed)
    assert not found.loose
    assert any(hit.name == "page" and hit.marks for hit in found.hits)
    assert memory.pages.list(contains=typed).total == 1
    memory.captures.add([NewCapture(written), NewCapture("Other")], fold=False)
    assert [one.number for one in memory.captures.list(contains=typed).captures] == [1]


def test_a_question_or_a_slip_gets_the_best_matches_and_says_so(memory):
    save(memory, {"refunds": "Refunds are paid within five days.\n", "other": "The days are long.\n"}, message="Start")
    for query in ("how many days do refunds take", "refnuds", "refumds paid", "refuns"):
        found = memory.search(query)
        assert (found.hits[0].name, found.loose, marked(found.hits[0])[0]) == ("refunds", True, "Refunds"), query
    assert not memory.search("refunds").loose
    assert memory.search("xylophone") == Hits((), None)
