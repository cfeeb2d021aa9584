"""An edit of form merges with the other side's edit of the words. Two edits of one sentence's words never do."""

import pytest

from innernet_tui.text.merge import merge_text


def merged(base, one, other):
    texts = [f"{text}\n" for text in (base, one, other)]
    result = merge_text(*texts).text
    assert result == merge_text(texts[0], texts[2], texts[1]).text
    return result and result[:-1]


@pytest.mark.parametrize(
    ("base", "form", "words", "result"),
    [
        ("A job doesn’t run.", "A job doesn't run.", "A task doesn’t run.", "A task doesn't run."),
        ("Use, fix and share.", "Use, fix, and share.", "Use, copy and share.", "Use, copy, and share."),
        ('Say "go" now.', "Say “go” now.", 'Say "stop" now.', "Say “stop” now."),
        ("Ship on Friday.", "Ship on **Friday**.", "Ship on Monday.", "Ship on **Monday**."),
        ("Ship _this_ week.", "Ship *this* week.", "Ship _next_ week.", "Ship *next* week."),
        ("Ship in May", "Ship in May.", "Ship in May or June", "Ship in May or June."),
        ("See [the guide](a).", "See [the guide](b).", "See [our book](a).", "See [our book](b)."),
        ("See [the guide](a).", "See the guide.", "See [our guide](a).", "See our guide."),
        ("Run make today.", "Run `make` today.", "Run make daily.", "Run `make` daily."),
        ("We recieve mail daily.", "We receive mail daily.", "We recieve mail weekly.", "We receive mail weekly."),
        ("The sub-folder is old.", "The subfolder is old.", "The sub-folder is new.", "The subfolder is new."),
        ("Ask github for it.", "Ask GitHub for it.", "Ask github for help.", "Ask GitHub for help."),
        ("However we ship.", "However, we ship.", "we ship.", "we ship."),
        ("We ship red and blue cars", "We ship red, and blue cars.", "Nothing is sold.", "Nothing is sold."),
        ("We ship very old cars.", "We ship *very old* cars.", "We ship very few.", "We ship very few."),
        ("A b.", "A list,but b.", "A list, but b.", "A list, but b."),
        ("We use docker.", "We use Docker.", "We prefer docker.", "We prefer Docker."),
        ("It runs, it stops.", "It runs. It stops.", "It runs, it waits.", "It runs. It waits."),
        ("We don't ship cars.", "We do not ship cars.", "We don't ship vans.", "We do not ship vans."),
        ("See Plans for it.", "See [[Plans]] for it.", "See Plans for all.", "See [[Plans]] for all."),
        ("See [it](./a.md).", "See [it](a.md).", "See [it](./b.md).", "See [it](./b.md)."),
        ("See http://a.org.", "See https://a.org.", "See https://b.org.", "See https://b.org."),
        ("See [it](a) for more.", "See [it](b) for more.", "[Our book](a) has it all.", "[Our book](b) has it all."),
        ("We recieve mail.", "We receive mail.", "Only faxes do we recieve.", "Only faxes do we receive."),
        ("A:\n\n    x = 1", "A:\n\n```\nx = 1\n```", "A:\n\n    x = 2", "A:\n\n```\nx = 2\n```"),
        ("```\nx = 1\n```", "```\n  x = 1\n```", "```\nx = 2\n```", "```\n  x = 2\n```"),
    ],
)
def test_form_merges_with_words(base, form, words, result):
    assert merged(base, form, words) == result


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("teh", "the"),
        ("wich", "which"),
        ("occured", "occurred"),
        ("seperate", "separate"),
        ("colour", "color"),
        ("cancelled", "canceled"),
        ("tokenise", "tokenize"),
        ("Kuberentes", "Kubernetes"),
    ],
)
def test_a_slip_that_is_no_other_word_is_spelling(old, new):
    sentence = "We say {} and then go on to the {} system."
    versions = (sentence.format(*words) for words in ((old, "test"), (new, "test"), (old, "live")))
    assert merged(*versions) == sentence.format(new, "live")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("admins", "interns"),
        ("increase", "decrease"),
        ("hire", "fire"),
        ("now", "not"),
        ("can", "cat"),
        ("contact", "contract"),
        ("trial", "trail"),
        ("later", "latter"),
        ("complement", "compliment"),
        ("four", "for"),
        ("mysql", "mssql"),
        ("microscale", "macroscale"),
        ("can", "can't"),
        ("safe", "unsafe"),
        ("seat", "seats"),
        ("state", "stage"),
        ("Monday", "Sunday"),
        ("Mark", "Mary"),
        ("10 MB", "10 Mb"),
        ("1.5", "15"),
        ("1,000", "1.000"),
        ("5", "-5"),
        ("this", "~~this~~"),
        ("./run", "../run"),
        ("env", ".env"),
        ("a > b", "a < b"),
        ("कम", "काम"),
    ],
)
def test_a_small_edit_that_changes_the_meaning_is_not_form(old, new):
    sentence = "We say {} and then go on to the {} system."
    assert merged(sentence.format(old, "test"), sentence.format(new, "test"), sentence.format(old, "live")) is None


@pytest.mark.parametrize(
    "base",
    [
        "Admins may wipe\nthe staging data.",
        "Admins may wipe\nthe staging data",
        "Admins, e.g. Dana, may wipe the staging data.",
        "Admins such as Dr. Lee may wipe the staging data.",
        "Admins at Acme Inc. may wipe the staging data.",
        "Admins dürfen z. B. staging löschen.",
        "- Admins may: wipe; staging",
        "| a | Admins may wipe the staging data |",
        "See [[Admins and the data of staging]] today.",
    ],
)
def test_one_sentence_is_not_taken_for_two(base):
    assert merged(base, base.replace("Admins", "Interns"), base.replace("staging", "live")) is None


@pytest.mark.parametrize("stop", [". ", "? ", ".» ", "। ", "۔ ", "؟ ", "։ ", "። ", "。", "．"])
def test_sentences_end_in_any_script(stop):
    text = f"Один {{}}{stop}Два {{}}{stop}".strip()
    assert merged(*(text.format(*words) for words in (("aa", "bb"), ("xx", "bb"), ("aa", "yy")))) == text.format(
        "xx", "yy"
    )


@pytest.mark.parametrize("negation", ["nicht", "pas", "nunca", "não", "не", "नहीं", "لا", "안"])
def test_a_negation_in_any_language_makes_a_rival_and_is_no_small_removal(negation):
    assert merged("- a\n- b\n- c", "- xx yy\n- a\n- b\n- c", f"- a\n- b\n- c\n- xx {negation} yy") is None
    assert merged(f"- a\n- xx {negation} yy", "- a", "- a\n- xx yy") is None


@pytest.mark.parametrize(
    ("old", "short", "long"),
    [
        ("[it](a/1)", "[it](a/41)", "[it](a/431)"),
        ("[it](old.md)", "[it](new.md)", "[it](docs/new.md)"),
        ("old/a.md", "new/a.md", "new/v2/a.md"),
        ("[[Old]]", "[[Plan]]", "[[Plan for the year 2027]]"),
        ("old-name", "new-name", "new-name-two"),
        ("Dana", "Sam", "Sam Lee"),
        ("`old`", "`get`", "`get all`"),
    ],
)
def test_a_longer_name_does_not_hold_a_shorter(old, short, long):
    assert merged(f"See {old} now.", f"See {short} now.", f"See {long} now.") is None
    assert merged("- a", f"- a\n- Go and see {short} now.", f"- a\n- Go and see {long} now.") is None


def test_a_name_cut_short_in_two_ways_is_a_conflict():
    assert merged("Ask Acme Corp Europe.", "Ask Acme Corp.", "Ask Acme.") is None


def test_a_new_link_or_a_new_target_is_never_dropped():
    assert merged("See the guide now.", "See [the guide](g.md) now.", "Ask us now.") is None
    assert merged("See [the guide](g.md) now.", "See [the guide](h.md) now.", "Ask us now.") is None


def test_a_move_to_https_or_a_new_wiki_link_is_never_dropped():
    assert merged("See http://a.org.", "See https://a.org.", "See http://b.org.") is None
    assert merged("See Plans now.", "See [[Plans]] now.", "Ask us now.") is None
    assert merged("Ask Sam now.", "Ask [[Sam]] now.", "Ask Sam Lee now.") is None


def test_an_opening_capital_does_not_follow_its_word_into_the_sentence():
    assert merged("cars are sold.", "Cars are sold.", "Only cars are sold.") is None


@pytest.mark.parametrize(
    ("old", "new", "merges"),
    [
        ("## Plans", "## 🚀 Plans", True),
        ("## Set up & run", "## Setup and Run", True),
        ("## How to deploy", "## How to deploy?", True),
        ("**Plans**", "## Plans", True),
        ("#Plans", "# Plans", True),
        ("## ✅ Plans", "## ❌ Plans", False),
        ("**Plans**", "## Old plans", False),
    ],
)
def test_new_text_lands_under_a_heading_that_changed_only_in_form(old, new, merges):
    result = merged(f"{old}\n\n- One", f"{new}\n\n- One", f"{old}\n\n- One\n- Go home")
    assert result == (f"{new}\n\n- One\n- Go home" if merges else None)


def test_taking_a_link_off_is_not_part_of_pointing_it_elsewhere():
    assert merged("See [the guide](g.md) now.", "See [the guide](h.md) now.", "See the guide now.") is None


def test_a_reason_holds_for_all_of_its_proposal():
    base = "We ship in May of\nthis year. See [it](a).\n"
    trunk = "We ship in May\nof this year. See [it](b).\n"
    (region,) = merge_text(base, trunk, base.replace("May", "June")).regions[:1]
    assert region.why == "one side changed only punctuation, markup or a link's target"


def page(field):
    return f"---\ntitle: A\n{field}\n---\nText."


@pytest.mark.parametrize(
    ("form", "old", "earlier", "later"),
    [
        ("modified: {}", "2026-01-01", "2026-08-03", "2026-09-03"),
        ("last_reviewed_on: '{}'", "2026-01-01", "2026-08-03", "2026-09-03"),
        ("lastmod: {}", "2026-01-01", "2026-08-03T10:00:00+02:00", "2026-08-03T09:00:00Z"),
        ("Last updated: {}", "May 1, 2026", "September 3, 2026", "October 1, 2026"),
    ],
)
def test_the_later_stamp_stands(form, old, earlier, later):
    old, earlier, later = (page(form.format(date)) for date in (old, earlier, later))
    assert merged(old, earlier, later) == later
    assert merged("---\ntitle: A\n---\nText.", earlier, later) == later


@pytest.mark.parametrize("key", ["date", "due", "deadline", "created", "next_review", "review_by", "last_day"])
def test_any_other_date_is_a_conflict(key):
    assert merged(*(page(f"{key}: 2026-0{month}-01") for month in "123")) is None


def test_a_stamp_in_the_text_or_of_unclear_order_is_a_conflict():
    assert merged(*(f"updated: 2026-0{month}-01" for month in "123")) is None
    assert merged(*(page(f"updated: 0{month}/05/2026") for month in "123")) is None


@pytest.mark.parametrize(
    ("base", "one", "other", "result"),
    [
        ("tags: [b, c]", "tags: [b, c, d]", "tags: [a, b]", "tags: [a, b, d]"),
        ("tags: []", 'tags: ["x, y"]', 'tags: ["a"]', 'tags: ["a", "x, y"]'),
        ("tags: [a, b]", "tags: [a, c]", "tags: [a, d]", None),
        ("tags: [a]", 'tags: [a, "b"]', "tags: [a, b]", None),
        ("size: [1, 2]", "size: [3, 2]", "size: [1, 4]", None),
    ],
)
def test_tags_on_one_line_take_both_sides_changes(base, one, other, result):
    assert merged(page(base), page(one), page(other)) == (result and page(result))


@pytest.mark.parametrize(
    ("base", "form", "words", "result"),
    [
        (
            "If you have it you can can go.",
            "If you have it you can go.",
            "If we have it you can can go.",
            "If we have it you can go.",
        ),
        ("We're open daily.", "We are open daily.", "We're open weekly.", "We are open weekly."),
        ("Open 8:00-8:30am.", "Open 8:00–8:30am.", "Open 8:00-8:30 am.", "Open 8:00–8:30 am."),
        ("Open 8:00-8:30am.", "Open 8:00–8:30am.", "Open 8:00-9:00am.", "Open 8:00–9:00am."),
        ("Never ship on Friday.", "Never ship on **Friday**.", "Friday is for rest.", "**Friday** is for rest."),
        ("We recieve mail.", "We receive mail.", "Letters come daily.", "Letters come daily."),
        ("See [it](old).", "See [it](a.md).", "See [it](./a.md).", "See [it](./a.md)."),
        ("See [it](old).", "See [it](/a).", "See [it](/a/).", "See [it](/a/)."),
        ("- a", "- a\n- Log funtional events", "- a\n- Log functional events", "- a\n- Log functional events"),
        ("It varies; see [the list](a).", "It varies; see [the list](b).", "It varies.", "It varies."),
    ],
)
def test_form_follows_its_words_or_goes_with_them(base, form, words, result):
    assert merged(base, form, words) == result


@pytest.mark.parametrize(
    ("old", "new", "goes"),
    [
        ("See [the guide](a.md).", "See [the guide](docs/a.md).", True),
        ("See the guide.", "See [the guide](a.md).", True),
        ("[guide]: a.md", "[guide]: docs/a.md", True),
        ("See [[a|the guide]].", "See [[docs/a|the guide]].", True),
        ("See teh guide.", "See the <b>Guide</b>.", True),
        ("```\nmake\n```", "```sh\nmake\n```", True),
        ("See [the guide](a.md).", "See [the new guide](b.md).", False),
        ("See the guide.", "See the guide. ![](map.png)", False),
        ("Host: https://a.org", "Host: https://b.org", False),
        ("- [ ] Read it", "- [x] Read it", False),
    ],
)
def test_removed_text_goes_if_the_other_side_changed_only_its_form(old, new, goes):
    assert merged(f"Intro.\n\n{old}\n\nEnd.", "Intro.\n\nEnd.", f"Intro.\n\n{new}\n\nEnd.") == (
        "Intro.\n\nEnd." if goes else None
    )


def test_a_new_target_is_not_lost_on_a_link_that_the_other_side_moved_and_reworded():
    page = "See [the guide](old/a.md) first.\n\nOne.\n\nTwo."
    assert merged(page, page.replace("old/", "new/"), "One.\n\nTwo.\n\nRead [our guide](old/a.md) last.") is None


@pytest.mark.parametrize(("one", "other"), [("`DEBUG`", "`debug`"), ("Philip", "Phillip"), ("[a](b)", "[a](c)")])
def test_two_new_names_or_targets_are_no_spellings_of_one(one, other):
    assert merged("Ask it now.", f"Ask {one} now.", f"Ask {other} now.") is None


@pytest.mark.parametrize(
    ("base", "relinked", "removed", "named"),
    [
        ("- a\n- [b](old.md)\n", "- a\n- [b](new.md)\n", "- a\n", "new.md"),
        ("Go; see [the map](old.md) too.\n", "Go; see [the map](new.md) too.\n", "Go.\n", "new.md"),
        ("Go.\n\n[map]: old.md\n", "Go.\n\n[map]: new.md\n", "Go.\n", "new.md"),
        ("- a\n- b c\n", "- a\n- [b](b.md) [c](c.md)\n", "- a\n", "b.md and 1 more"),
    ],
)
def test_a_proposal_names_the_new_link_that_goes_with_removed_words(base, relinked, removed, named):
    for sides in (relinked, removed), (removed, relinked):
        merge = merge_text(base, *sides)
        assert merge.text == removed
        assert f"the new link to {named} goes" in " ".join(region.why for region in merge.regions)


def test_a_new_target_that_follows_a_move_is_not_said_to_go():
    link, rest = "- [The travel rules](old.md)\n", "- one\n- two\n- three\n"
    merge = merge_text(link + rest, rest + link, link.replace("old", "new") + rest)
    assert merge.text == rest + link.replace("old", "new")
    assert "goes" not in " ".join(region.why for region in merge.regions)


def test_one_address_that_moves_to_https_is_no_reason_against_another():
    base, secure, added = "[a]: http://a.org\n[b]: b.md", "[a]: https://a.org\n[b]: b.md", "\n[c]: http://c.org"
    assert merged(base, secure, base + added) == secure + added
