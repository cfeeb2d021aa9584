"""Collapsing never hides a changed word, a new order or a new heading above old text.

The oracle shares no code with the diff. It reads only what is printed, as a reviewer would. Every word of the made-up
pages is different, so it can cross out what it was told of, and the two sides must then be the same.
"""

import random
import re
import textwrap
from itertools import count

import pytest

from innernet_tui.text.page_diff import PagesDiff, diff_of_page, rest_of
from innernet_tui.text.page_diff.dropping import dropped, with_other_ends
from innernet_tui.text.page_diff.repeats import Place
from tests.text.page_diffs import patches, printed_by_page

SEEDS = range(300)
SWEPT = {"acme": "globex"}  # the one word that stands in many places


class Author:
    """A page is a list of blocks, each a lead and its sentences, each a list of words."""

    def __init__(self, seed):
        self.random, self._numbers = random.Random(seed), count()

    def word(self):
        return f"W{next(self._numbers)}x"

    def sentence(self, most=14):
        words = [self.word() for _ in range(self.random.randint(2, most))]
        return [*words, "acme", self.word()] if self.random.random() < 0.15 else words

    def heading(self):
        return ["## ", [[self.word(), self.word()]]]

    def block(self):
        lead = self.random.choice(["", "", "- ", "> ", "## "])
        return self.heading() if lead == "## " else [lead, [self.sentence() for _ in range(self.random.randint(1, 3))]]

    def edit(self, pages):
        pick = self.random
        blocks, other = pick.choice(list(pages.values())), pick.choice(list(pages.values()))
        at = pick.randint(0, len(blocks))
        prose = [sentences for lead, sentences in blocks if lead != "## " and sentences]
        action = pick.choice(["move", "move", "word", "word", "add", "heading", "remove", "sentence", "sweep"])
        if action == "move":
            moved, blocks[at : at + 4] = blocks[at : at + 4], []
            to = pick.randint(0, len(other))
            other[to:to] = moved
        elif action in ("add", "heading"):
            blocks.insert(at, self.block() if action == "add" else self.heading())
        elif action == "remove":
            del blocks[at : at + 1]
        elif action == "sweep":
            for words in (words for page in pages.values() for _, sentences in page for words in sentences):
                words[:] = [SWEPT.get(word, word) for word in words]
        elif action == "word" and prose:
            words = pick.choice(pick.choice(prose))
            place = pick.randrange(len(words))
            if words[place].startswith("W"):
                words[place : place + 1] = [self.word() for _ in range(pick.randint(place == 0, 2))]
        elif prose:
            source = pick.choice(prose)
            pick.choice(prose).insert(0, source.pop())

    def write(self, blocks):
        width, bullet = self.random.choice([50, 72, 1000, 1000]), self.random.choice(["- ", "- ", "* "])
        paragraphs = []
        for lead, sentences in blocks:
            text = " ".join(" ".join(words) + "." * (lead != "## ") for words in sentences)
            first, later = (bullet, "  ") if lead == "- " else (lead, lead)
            paragraphs += (
                [textwrap.fill(text, width, initial_indent=first, subsequent_indent=later) + "\n"] if text else []
            )
        return "\n".join(paragraphs)


def bold_branch(seed):
    author = Author(seed)
    pages = {name: [author.block() for _ in range(author.random.randint(0, 12))] for name in "abc"}
    before = {name: author.write(blocks) for name, blocks in pages.items()}
    for _ in range(author.random.randint(1, 8)):
        author.edit(pages)
    return before, {name: author.write(blocks) for name, blocks in pages.items()}


def words(text):
    return re.findall(r"W\d+x|acme|globex", text)


def told_words(rows, sign, brackets):
    marked = [row for row in rows if row.startswith(sign)] + re.findall(brackets, "\n".join(rows))
    return set(words(" ".join(marked)))


def headings_of(text):
    """For each word that is not in a heading, the title above it."""
    title, found = None, {}
    for line in text.splitlines():
        if line.startswith("## "):
            title = line[3:]
        else:
            found.update(dict.fromkeys(words(line), title))
    return found


def hidden(before, after, shown):
    """What changed and was not said."""
    rows = [row for page in shown.values() for row in page]
    removed, added = told_words(rows, "- ", r"\[-.*?-\]"), told_words(rows, "+ ", r"\{\+.*?\+\}")
    moved = set()
    for name, page in shown.items():
        whole_rows = {word for row in page if row.startswith("+ ") for word in words(row)} - {*SWEPT, *SWEPT.values()}
        sentences = re.split(r"\.\s|\n\n", after[name])
        arrived = [word for one in sentences if not whole_rows.intersection(words(one)) for word in words(one)]
        for size, first in re.findall(r"← (\d+) words moved .*: \W*(W\d+x)", "\n".join(page)):
            moved.update(arrived[arrived.index(first) :][: int(size)])

    for name in before:
        named = [row for row in rows if row.startswith("× [-acme-]{+globex+}") and re.search(rf"\b{name}\b", row)]
        said = "\n".join([*shown.get(name, ()), *named])
        old, new = (
            [word for word in words(text) if word[0] == "W" and word not in moved and word not in told]
            for text, told in ((before[name], removed), (after[name], added))
        )
        if old != new:
            return f"words or their order on {name}"
        swept = re.findall(r"globex[\s>]+(W\d+x)", after[name])
        if set(swept) & set(new) and "globex" not in said:
            return f"a repeated edit on {name}"
        was, now = headings_of(before[name]), headings_of(after[name])
        for old_title, title in {(was[word], now[word]) for word in new if word in was and word in now}:
            is_renamed = title and any(row.startswith("~ ## ") and title.split()[-1] in row for row in said.split("\n"))
            is_said = f"now under “{title}”" in said if title else "now under no heading" in said
            if old_title != title and not (is_said or is_renamed):
                return f"a new heading on {name}"
    return None


def test_nothing_is_hidden():
    for seed in SEEDS:
        before, after = bold_branch(seed)
        assert hidden(before, after, printed_by_page(before, after)) is None, seed


@pytest.mark.parametrize(
    ("sign", "complaint"),
    [("+", "words"), ("-", "words"), ("~", "words"), ("←", "order"), ("§", "heading"), ("×", "repeated")],
)
def test_the_oracle_notices_when_a_kind_of_row_is_left_out(sign, complaint):
    def is_noticed(seed):
        before, after = bold_branch(seed)
        shown = {name: [row for row in rows if row[0] != sign] for name, rows in printed_by_page(before, after).items()}
        return complaint in (hidden(before, after, shown) or "")

    assert any(map(is_noticed, SEEDS))


def test_dropping_every_difference_gives_the_old_text_and_dropping_a_move_loses_no_word():
    for seed in SEEDS[:150]:
        before, after = bold_branch(seed)
        diff = PagesDiff(patches(before, after))
        every = [difference for page in diff.pages for difference in page.differences]
        assert after | dropped(map(Place, every)) == before, seed
        kept = set(words(" ".join(before.values()))) & set(words(" ".join(after.values())))
        for difference in (difference for difference in every if difference.moves):
            left = words(" ".join((after | dropped(map(Place, with_other_ends(diff, difference)))).values()))
            told_in_parts = {
                word for one in every for step in one.steps if not step.match for word in words(step.unit.text)
            }
            assert all(left.count(word) == 1 for word in kept - told_in_parts if word[0] == "W"), seed


def test_the_start_of_a_long_change_and_its_rest_cover_all_of_it():
    for seed in SEEDS[:100]:
        for patch in patches(*bold_branch(seed)):
            start = diff_of_page(patch, most_lines=3)
            parts = [start, rest_of(start)] if start.left else [start]
            found = [Place(difference) for part in parts for difference in part.differences]
            old_words, new_words = (set(words(side.text)) for side in (start.old, start.new))
            told = {word for place in found for text in place.difference.texts for word in words(text)}
            assert old_words ^ new_words <= told, seed
