"""Pages that name files which the repo has since moved, removed or changed."""

import os

from innernet_tui.json_values import to_json
from innernet_tui.model.captures import NewCapture
from innernet_tui.text.tokens import compact_json
from tests.contract.support import save


def commit(memory, *paths, moves=(), times=1, **more):
    captures = [
        NewCapture("Tidy up", "git", sha=os.urandom(20).hex(), branch="main", paths=paths, moves=moves, **more)
        for _ in range(times)
    ]
    memory.captures.add(captures, fold=False)


def warned(memory):
    return [(warning.place.found, warning.fix) for warning in memory.links.warnings()]


def test_a_path_is_followed_until_it_comes_back(memory):
    save(memory, {"firing": "It still lives in `src/kiln.py`, beside src/glaze.py and `Makefile`.\n"})
    commit(memory, moves=(("src/glaze.py", ""),), unmerged=True)
    assert warned(memory) == []
    commit(memory, moves=(("src/kiln.py", "lib/kiln.py"), ("Makefile", "src/Makefile")))
    commit(memory, moves=(("lib/kiln.py", "lib/oven.py"),))
    assert warned(memory) == [("src/kiln.py", "lib/oven.py")]
    assert memory.links.stale_paths("firing") == memory.links.warnings()
    commit(memory, moves=(("lib/oven.py", ""),))
    assert warned(memory) == [("src/kiln.py", None)]
    commit(memory, "src/kiln.py")
    commit(memory, "other/src/kiln.py", times=21)
    assert warned(memory) == []


def test_a_name_alone_must_have_been_one_files_when_it_was_written(memory):
    commit(memory, "Gemfile", moves=(("Gemfile", ""),))
    commit(memory, "src/kiln.py", "a/main.py", "b/main.py")
    save(memory, {"firing": "See `kiln.py`, `main.py` and your `Gemfile`.\n", "style": "Be brief, e.g. `kiln.py`.\n"})
    moves = (("src/kiln.py", "src/oven.py"), ("a/main.py", ""))
    commit(memory, "src/kiln.py", "src/oven.py", "a/main.py", moves=moves)
    assert warned(memory) == [("kiln.py", "oven.py")]


def test_a_path_that_ends_another_must_have_gone_after_it_was_written(memory):
    save(memory, {"before": "Start in `src/[id].ts`.\n"})
    commit(memory, "web/src/[id].ts", moves=(("src/[id].ts", "web/src/[id].ts"), ("old/a.py", "")))
    save(memory, {"after": "In the web package, start in `src/[id].ts`. Never import `old/a.py`.\n"})
    assert [(one.page, one.fix) for one in memory.links.warnings()] == [("before", "web/src/[id].ts")]


def test_a_fix_mends_every_place_but_those_about_the_past(memory):
    past = (
        "It used to be in `src/a.py`.\n\nWe have `lib/a.py` for `src/a.py`.\n\nWrite `[a](src/a.py)`.\n\n"
        "See https://example.com/src/a.py and `$HOME/src/a.py`. <!-- src/a.py -->\n\n"
        "See [`src/a.py:3`](https://example.com/blob/9438c9c0/src/a.py).\n\nSample output:\n\n```\n1. src/a.py\n```\n\n"
        "## history\n\n- 2024-01-02 · place: `src/a.py`\n"
    )
    present = "# Map\n\nSee [{0}](../{0}#L3) and **{0}:12**. Never edit {0}.\n\n```sh\npython ./{0}\n```\n\n"
    records = dict.fromkeys(["adr/1", "design/EP-2046-widgets", "RFC-actions", "archive/map"], "We add `src/a.py`.\n")
    save(memory, {"map": present.format("src/a.py") + past, **records})
    commit(memory, moves=(("src/a.py", "lib/a.py"),))
    assert warned(memory) == [("src/a.py", "lib/a.py")]
    memory.links.fix_links()
    assert memory.pages.read("map").content == present.format("lib/a.py") + past
    assert warned(memory) == []


def test_an_excerpt_says_what_became_of_its_files(memory):
    def notes():
        found = memory.context("firing schedule", budget=300)
        assert len(compact_json(to_json(found)).encode()) <= 4 * found.tokens <= 1200
        return found.focus[0].stale

    text = "The firing schedule is in `src/kiln.py` and `src/cone.py`.\n"
    commit(memory, "src/kiln.py", "src/cone.py", times=5)
    save(memory, {"firing": text})
    commit(memory, "src/kiln.py", times=5, tags=("init",), happened_at="2001-01-01T00:00:00Z")
    commit(memory, "src/kiln.py", times=4)
    assert notes() == ()
    save(memory, {"firing": f"{text}\nMind the door.\n"})
    commit(memory, "src/kiln.py", moves=(("src/cone.py", ""),))
    changed = "src/kiln.py has changed in 5 or more commits since this was written"
    assert notes() == ("src/cone.py was removed", changed)
    memory.links.dismiss(memory.links.warnings()[0].id)
    assert notes() == (changed,)
