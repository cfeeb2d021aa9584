"""The pattern that finds a word in raw text agrees with the plain form that search and the filters use."""

import re

from hypothesis import given, settings
from hypothesis import strategies as st

from innernet_tui.text.same_word import any_spelling, plain_form, plain_form_with_offsets

SPELLINGS = [
    ("é", "e\u0301", "E", "ｅ"),
    ("ß", "ss", "SS"),
    ("ﬁ", "fi"),
    ("ı", "İ", "I"),
    ("が", "ガ", "か\u3099", "ｶﾞ"),
    ("각", "\u1100\u1161\u11a8"),
    ("ם", "מ", "מִ"),
    ("أ", "ا", "اـ"),
    ("٣", "3"),
    ("σ", "ς", "Σ"),
    ("x\u200b", "x"),
    ("]",),
    ("^\\",),
]
PAIRS = st.sampled_from(SPELLINGS).flatmap(lambda ways: st.tuples(st.sampled_from(ways), st.sampled_from(ways)))


@settings(max_examples=150)
@given(st.lists(PAIRS, min_size=1, max_size=4))
def test_any_spelling_finds_every_other(pairs):
    written, typed = ("".join(side) for side in zip(*pairs, strict=True))
    assert plain_form(written) == plain_form(typed) == plain_form_with_offsets(written)[0]
    assert re.fullmatch(any_spelling(typed), written)


def test_another_letter_is_another_word_and_a_capital_can_be_asked_for():
    assert not any(re.search(any_spelling(typed), text) for typed, text in (("が", "か"), ("ss", "s"), ("ab", "a b")))
    assert re.findall(any_spelling("Ete", keep_case=True), "été Été ETE") == ["Été"]
