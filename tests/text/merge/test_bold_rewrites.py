"""One side remakes the whole page, as agents do, and the other changes one word."""

import re
import textwrap
from itertools import count
from random import Random

import pytest

from innernet_tui.text.merge import merge_text

WORDS = [
    "the",
    "a",
    "our",
    "team",
    "plan",
    "seat",
    "costs",
    "lasts",
    "days",
    "we",
    "in",
    "and",
    "of",
    "every",
    "review",
    "deploy",
    "backup",
    "report",
    "daily",
]


def sections(rng):
    """Each is a title and blocks. A block is a paragraph, or a list of pairs. Words such as "w12" are there once."""
    unique = (f"w{n}" for n in count(10))

    def phrase(most):
        words = [*rng.choices(WORDS, k=rng.randint(0, most)), next(unique)]
        return " ".join(rng.sample(words, len(words)))

    def block():
        if rng.random() < 0.5:
            return " ".join(f"So {phrase(12)}, _{phrase(1)}_ and 'more'." for _ in range(rng.randint(1, 4)))
        return [(phrase(1), phrase(4)) for _ in range(rng.randint(2, 5))]

    return [(phrase(2).capitalize(), [block() for _ in range(rng.randint(1, 3))]) for _ in range(rng.randint(4, 7))]


def written(page, width=72, *, restyled=False, tables=False):
    blocks = []
    for title, body in page:
        blocks.append(f"{title}\n{'-' * len(title)}" if restyled else f"## {title}")
        for block in body:
            if isinstance(block, str):
                text = re.sub("'(\\w+)'", "“\\1”", block.replace("_", "*")) if restyled else block
                blocks.append(textwrap.fill(text, width))
            elif tables:
                blocks.append("\n".join(["| name | value |", "|---|---|", *(f"| {a} | {b} |" for a, b in block)]))
            else:
                blocks.append("\n".join(f"* **{a}:** {b}." if restyled else f"- {a}: {b}" for a, b in block))
    return "\n\n".join(blocks) + "\n"


REMAKES = {
    "rewrapped": lambda page, rng: written(page, rng.choice([30, 50, 100, 1000])),
    "reformatted": lambda page, rng: written(page, rng.choice([60, 72]), restyled=True),
    "reordered": lambda page, rng: written(rng.sample(page, len(page))),
    "reordered and rewrapped": lambda page, rng: written(rng.sample(page, len(page)), 1000),
    "lists made tables": lambda page, rng: written(page, tables=True),
}
SEEDS = range(60)


@pytest.mark.parametrize("remake", REMAKES)
def test_the_word_is_carried_over_or_is_a_small_conflict(remake):
    carried = 0
    for rng in map(Random, SEEDS):
        page = sections(rng)
        base, remade = written(page), REMAKES[remake](page, rng)
        old = rng.choice(re.findall(r"w\d+", base))
        word = re.compile(rf"{old}(?!\d)")
        edited = word.sub("changed", base)
        for merged in merge_text(base, remade, edited), merge_text(base, edited, remade):
            conflicts = [region for region in merged.regions if region.state == "conflict"]
            if conflicts:
                assert any("changed" in region.trunk + region.branch for region in conflicts)
                assert sum(len(max(region[1:4], key=len)) for region in conflicts) < 500
            else:
                assert merged.text.split() == word.sub("changed", remade).split()
                carried += 1
    assert carried >= 0.9 * 2 * len(SEEDS)
