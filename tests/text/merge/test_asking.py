"""Which conflicts are one choice, and what taking a side in one keeps."""

import re
import subprocess
from collections import Counter
from random import Random

import pytest

from innernet_tui.text.markdown.blocks import fences
from innernet_tui.text.merge import markers, merge_text
from innernet_tui.text.merge.rewrites import are_alike, find_rewrite, place_for
from tests.text.merge.pages import three_versions


def filler(name, lines=6):
    return "".join(f"Line {n} about {name} stays as it was, and nobody minds it.\n" for n in range(lines))


def taking(merged, side):
    return "".join(getattr(region, side) if region.state == "conflict" else region.text for region in merged.regions)


def clashes(merged):
    return [piece for piece in markers.for_git(markers.pieces(merged), trim=True) if isinstance(piece, markers.Clash)]


@pytest.mark.parametrize(("between", "choices"), [("", 1), ("\n## People\n\n", 1), (filler("plans"), 2)])
def test_conflicts_that_stand_near_each_other_are_one_choice(between, choices):
    merged = merge_text(*(f"- price: ${n}\n{between}- seats: {n}\n" for n in (1, 2, 3)))
    assert (merged.conflicts, merged.choices, len(clashes(merged))) == (2, choices, choices)


def test_both_sides_of_a_choices_markers_keep_what_merged_within_it():
    page = "- price: ${}\n- owner: {}\n- desk: {}\n- seats: {}\n".format
    (clash,) = clashes(merge_text(page(1, "Ana", "A", 1), page(2, "Ben", "A", 2), page(3, "Ana", "B", 3)))
    assert (clash.trunk, clash.branch) == (page(2, "Ben", "B", 2), page(3, "Ben", "B", 3))


def test_a_passage_that_git_stops_at_once_is_one_choice(tmp_path):
    middle = filler("plans", 10)
    texts = [f"It costs ${n}.\n{body}It lasts {n} days.\n" for n, body in ((1, middle), (2, middle), (3, middle))]
    assert merge_text(*texts).choices == 2
    texts[1] = texts[1].replace("as it was,", "as it is,")
    files = [tmp_path / name for name in ("base", "trunk", "branch")]
    for path, text in zip(files, texts, strict=True):
        path.write_text(text)
    by_git = subprocess.run(["git", "merge-file", "-p", files[1], files[0], files[2]], capture_output=True, check=False)
    merged = merge_text(*texts)
    assert merged.choices == by_git.returncode == 1
    assert taking(merged, "branch") == texts[2].replace("as it was,", "as it is,")


def test_the_markers_count_the_choices():
    counts = Counter()
    for seed in range(600):
        base, trunk, branch = (
            filler(seed).join(texts)
            for texts in zip(*(three_versions(Random(2 * seed + n)) for n in (0, 1)), strict=True)
        )
        merged = merge_text(base, trunk, branch)
        assert len(clashes(merged)) == merged.choices
        counts[merged.choices] += 1
    assert min(counts[0], counts[1], counts[2]) > 20


def sections(*names):
    return "".join(f"{name}\n\n{filler(name.strip('# '))}\n" for name in names)


def test_a_long_removal_is_a_conflict_only_in_the_edited_section_and_those_above_it():
    base = "# Guide\n\n" + sections("## Desks", "## Travel", "### Trains", "### Planes", "## Leave")
    edit = "Line 2 about Planes stays", "Line 2 about Planes flies"
    merged = merge_text(base, "# Guide\n\n", base.replace(*edit))
    assert merged.choices == 1
    assert taking(merged, "trunk") == "# Guide\n\n"
    assert taking(merged, "branch") == "# Guide\n\n" + sections("## Travel", "### Planes").replace(*edit)


def test_a_comment_in_code_is_no_place_to_cut_a_removal():
    script = "".join(f"# step {name}\n{filler(name)}" for name in "abcde")
    base = f"```sh\nstart\n{script}stop\n```\n"
    branch = base.replace("Line 2 about c stays", "Line 2 about c runs")
    assert taking(merge_text(base, "```sh\nstart\nstop\n```\n", branch), "branch") == branch


WRAPPERS = [
    ("```sh", "```"),
    ("~~~", "~~~"),
    ('<aside class="quote">', "</aside>"),
    ("<details>", "</details>"),
    ("<!--", "-->"),
    ("::: note", ":::"),
    ("{% raw %}", "{% endraw %}"),
    ("{{< note >}}", "{{< /note >}}"),
]


@pytest.mark.parametrize(("opening", "closing"), WRAPPERS)
def test_taking_a_removal_leaves_no_half_of_the_other_sides_wrapper(opening, closing):
    page = "Intro.\n\n{}End.\n".format
    base, removed, wrapped = (
        page("> Small steps win.\n\n"),
        page(""),
        page(f"{opening}\nSmall steps win.\n{closing}\n\n"),
    )
    merged = merge_text(base, removed, wrapped)
    assert (merged.choices, taking(merged, "trunk"), taking(merged, "branch")) == (1, removed, wrapped)


def test_a_wrapper_that_merged_stays_around_either_side():
    page = "Intro.\n\n{}One.\n\nIt costs ${}.\n\nTwo.\n{}\nEnd.\n".format
    merged = merge_text(page("", 1, ""), page("", 2, ""), page("<details>\n\n", 3, "\n</details>\n"))
    assert taking(merged, "trunk") == page("<details>\n\n", 2, "\n</details>\n")


def test_code_that_one_side_quoted_is_taken_with_its_fence():
    code = "Hint:\n\n```\n{}\n```\n".format
    trunk, branch = code("days = 30\nseats = 2"), code("days = 14").replace("\n", "\n> ").removesuffix("> ")
    assert is_whole(taking(merge_text(code("days = 14"), trunk, f"> {branch}"), "trunk"))


def wrapped_versions(rng):
    """Paragraphs, some in wrappers. Each side edits and removes some, and adds, takes off or widens wrappers."""

    def wrap(items):
        start = rng.randrange(len(items))
        end = start + rng.randint(1, 3)
        if all(isinstance(item, str) for item in items[start:end]):
            items[start:end] = [(rng.choice(WRAPPERS[:4]), items[start:end])]

    def edited(items, name):
        items = list(items)
        for n in range(rng.randint(1, 4)):
            at, kind = rng.randrange(len(items)), rng.randrange(4)
            if kind == 0:
                wrap(items)
            elif isinstance(items[at], str):
                items[at : at + 1] = [] if kind == 1 else [items[at].replace("says", f"{name}{n}")]
            elif kind == 1:
                items[at : at + 1] = rng.choice([[], items[at][1]])
            elif kind == 2 and at and isinstance(items[at - 1], str):
                items[at - 1 : at + 1] = [(items[at][0], [items[at - 1], *items[at][1]])]
            else:
                items[at] = (items[at][0], [line.replace("says", f"{name}{n}") for line in items[at][1]])
            items = items or ["Nothing is left."]
        return items

    def written(items):
        return "\n".join(
            f"{item}\n" if isinstance(item, str) else "\n".join([item[0][0], "\n\n".join(item[1]), item[0][1], ""])
            for item in items
        )

    base = [f"Paragraph p{n} says thing t{n} of part q{n}." for n in range(rng.randint(3, 7))]
    for _ in range(rng.randint(0, 2)):
        wrap(base)
    return written(base), written(edited(base, "trunk")), written(edited(base, "branch"))


def is_whole(page):
    if any(block.is_unclosed for block in fences(page)):
        return False
    depth = Counter()
    for slash, name in re.findall(r"<(/?)(\w+)", page):
        depth[name] += -1 if slash else 1
        if depth[name] < 0:
            return False
    return not any(depth.values())


def test_any_mix_of_sides_keeps_fences_and_elements_whole():
    tied = 0
    for rng in map(Random, range(1500)):
        texts = wrapped_versions(rng)
        merged = merge_text(*texts)
        tied += any(region.group and region.state == "conflict" for region in merged.regions)
        for _ in range(4):
            sides, text = {}, ""
            for n, region in enumerate(merged.regions):
                side = sides.setdefault(region.group or -n - 1, rng.choice(["trunk", "branch", "base"]))
                text += getattr(region, side) if region.state == "conflict" else region.text
            assert is_whole(text), texts
    assert tied > 100


OLD = "Staff may book any train that runs before nine in the morning. The desk refunds it within 14 days.\n"
NEW = "Travel is booked through the portal, which picks the cheapest fare. Refunds take 14 days at most.\n"


def test_a_rewrite_is_told_from_small_edits_on_either_side():
    small = OLD.replace("nine", "ten").replace("14", "30")
    for rewrite, side in ((find_rewrite(OLD, NEW, small), "trunk"), (find_rewrite(OLD, small, NEW), "branch")):
        assert (rewrite.side, rewrite.text) == (side, NEW)
        assert [(edit.old, edit.new) for edit in rewrite.edits] == [("nine", "ten"), ("14", "30")]
        assert NEW[place_for(rewrite.edits[1], NEW) :].startswith("14 days")


def test_two_rewrites_and_two_small_edits_are_no_rewrite():
    assert (
        find_rewrite(OLD, NEW, "Nobody travels for work any more, so there is nothing left to book or refund.\n")
        is None
    )
    assert find_rewrite(OLD, OLD.replace("14", "7"), OLD.replace("14", "30")) is None


def test_sides_are_alike_when_the_fork_point_is_further_from_each():
    assert are_alike(OLD, NEW, NEW.replace("14", "30"))
    assert not are_alike(OLD, OLD.replace("14", "7"), OLD.replace("14", "30"))
    assert not are_alike(OLD, NEW, OLD.replace("14", "30"))
