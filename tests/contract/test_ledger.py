import pytest

from innernet_tui.errors import InvalidInput, NotFound, StaleWrite
from tests.contract.support import head, save, texts


def lines(days):
    return "".join(f"- 2026-01-{day:02} — fact {day}: was a → now b\n" for day in days)


def page(days):
    return f"# Page\n\nThe present.\n\n## history\n{lines(days)}"


def test_supersede_replaces_the_fact_and_writes_a_dated_line(memory):
    save(memory, {"plans": "# Plans\n\n- pricing: per seat\n"})
    memory.pages.supersede("plans", "per seat", "per operation")
    line = f"- {head(memory).created_at[:10]} — pricing: was per seat → now per operation"
    assert texts(memory) == {"plans": f"# Plans\n\n- pricing: per operation\n\n## history\n{line}\n"}


def test_supersede_needs_one_place_in_the_body(memory):
    save(memory, {"p": "$120, soon and soon\n\n## history\n- 2026-01-01 — price: was $12 → now $120\n"})
    with pytest.raises(NotFound):
        memory.pages.supersede("p", "$12", "$15")
    with pytest.raises(InvalidInput, match="2 times"):
        memory.pages.supersede("p", "soon", "now")


def test_a_stale_supersede_is_refused(memory):
    save(memory, {"p": "price: $1\n"})
    seen = memory.pages.read("p").version
    save(memory, {"p": "price: $2\n"})
    with pytest.raises(StaleWrite):
        memory.pages.supersede("p", "$1", "$3", base=seen)


def raise_price(memory, prices, branch=None):
    for price in prices:
        memory.pages.supersede("p", f"${price - 1}", f"${price}", branch=branch)


def ledger_of(memory):
    return texts(memory)["p"].partition("## history\n")[2].splitlines()


def test_supersede_drops_its_own_oldest_lines_past_twelve_and_the_log_keeps_them(memory):
    save(memory, {"p": "price: $0\n"})
    memory.branches.fork("idea")
    raise_price(memory, [1], "idea")
    memory.branches.merge("idea")
    raise_price(memory, range(2, 15))
    assert [line.rpartition("$")[2] for line in ledger_of(memory)] == [str(price) for price in range(14, 2, -1)]
    assert [entry.current for entry in memory.history.ledger("p").entries] == [True] * 12 + [False] * 2


def test_a_persons_lines_never_leave_though_they_look_like_ours(memory):
    theirs = lines(range(20, 0, -1))
    save(memory, {"p": f"price: $0\n\n## history\n{theirs}"})
    raise_price(memory, range(1, 14))
    assert ledger_of(memory)[12:] == theirs.splitlines()


def test_only_supersede_shortens_a_ledger(memory):
    save(memory, {"p": "price: $0\n"})
    raise_price(memory, range(1, 13))
    longer = texts(memory)["p"].replace("## history\n", "## history\n- 2999-01-01 — a note\n")
    save(memory, {"p": longer})
    assert texts(memory) == {"p": longer}


def test_a_save_that_adds_no_line_drops_none(memory):
    save(memory, {"p": page(range(20, 0, -1))})
    save(memory, {"p": "Edited.\n" + page(range(20, 0, -1))})
    assert texts(memory) == {"p": "Edited.\n" + page(range(20, 0, -1))}


def test_the_full_ledger_has_lines_that_only_a_merged_branch_held(memory):
    save(memory, {"p": page([1])})
    memory.branches.fork("idea")
    save(memory, {"p": page([2, 1])}, "idea")
    save(memory, {"p": page([3, 1])}, "idea")
    assert [entry.date[-1] for entry in memory.history.ledger("p").entries] == ["1"]
    memory.branches.merge("idea")
    assert [entry.date[-1] for entry in memory.history.ledger("p").entries] == ["3", "2", "1"]
