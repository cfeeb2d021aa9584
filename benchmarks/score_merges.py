"""Score a three-way merge command against real merges.

    python benchmarks/score_merges.py CASES.jsonl.gz [--details FILE] -- COMMAND...

A case is one line of JSON: `id`, `repo`, the texts `base`, `ours`, `theirs` and `resolved` (what was
committed), and `git_conflicts` (how many conflicts `git merge-file` leaves).

Runs `COMMAND -p OURS BASE THEIRS` on each case: merged text on stdout with standard
markers, exit code = number of conflicts. `wiggle` is given its own
arguments instead. Prints JSON; a share is [percent, hits, out of].

Totals: files, marker blocks and words left in conflict, by git and by the command.
`errors` are crashes, hangs and wrong exit codes; they count as leaving git's conflicts.

Files that git conflicts on
  files_merged      no conflict left. Of those, equal to the committed file:
    files_exact       byte for byte
    files_normalised  ignoring wrapping and spacing, but not block boundaries
    files_agree       likewise, and ignoring the committer's edits away from the conflicts
Regions (git's diff3 conflicts; partly merged files count too)
  regions_merged    no conflict left there
  regions_agree     of those, the same blocks as committed, in the same order
Fair regions: the committer kept both sides' edits and wrote nothing new. Elsewhere they
dropped an edit or rewrote, which a tool that loses nothing cannot and should not match.
(Judged on the spot, so an edit that followed moved text is not counted as fair.)
  fair_precision    of fair regions merged, the same blocks as committed, in any order
  fair_recall       the same hits, out of all fair regions
  unfair_merged     other regions merged all the same: proposals a person has to look at
Safety, from the three inputs alone: merged files (for lost_words, all conflicted files) with
  lost_words        a word that a side added is missing, there and from the file as a whole
  revived_words     a word that a side deleted is back
  invented_words    a word appears more often than the two sides account for
  duplicated_runs   a run of 12 words repeats, more often than on either side
Files that git merges
  clean_identical   the same bytes as git
"""

import argparse
import difflib
import gzip
import json
import re
import subprocess
import tempfile
from collections import Counter
from itertools import pairwise
from pathlib import Path

CONFLICT = re.compile(
    r"^<{7}(?!<)[^\n]*\n(.*?)(?:^\|{7}(?!\|)[^\n]*\n(.*?))?^={7}\r?\n(.*?)^>{7}(?!>)[^\n]*\n?", re.M | re.S
)
BLOCK_START = re.compile(r"\n[>\s]*\n|\n(?=[> \t]*(?:[-*+] |\d+[.)] |#|\||```|~~~|\[[^]\n]+\]:))")
GIT = ["git", "-c", "merge.conflictStyle=merge", "merge-file"]
HOLE = "\0"  # the line that stands in for a conflict


def run(command, case):
    """The command's merged text, or None if it crashed, hung or misreported its conflicts."""
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{side}.md") for side in ("ours", "base", "theirs")]
        for path in paths:
            path.write_bytes(case[path.stem].encode())
        wiggle = command == ["wiggle"]
        arguments = ["--merge", "--quiet"] if wiggle else ["-p"]
        try:
            done = subprocess.run([*command, *arguments, *paths], stdout=subprocess.PIPE, timeout=60)
            text = done.stdout.decode()
        except (subprocess.TimeoutExpired, UnicodeDecodeError):
            return None
    return text if done.returncode == min(len(CONFLICT.findall(text)), 1 if wiggle else 127) else None


def words(text):
    return Counter(re.findall(r"\w+", text))


def blocks(text):
    """Paragraphs, list items, rows and headings, with spacing and quote prefixes flattened."""
    flat = (" ".join(block.split()) for block in BLOCK_START.split(text))
    return [block.replace(" > ", " ") for block in flat if block]


def runs(text):
    tokens = text.split()
    return Counter(zip(*(tokens[i:] for i in range(12)), strict=False))


def word_faults(result, clean, conflicts):
    """(lost, revived, invented) words in what `result` holds beyond git's `clean` text."""
    ours, base, theirs = (words("\n".join(sides)) for sides in zip(*conflicts, strict=False))
    got = words(result) - words(clean)
    lost = ((ours - base) | (theirs - base)) - got
    revived = [w for w in got if base[w] >= max(ours[w], theirs[w]) > 0 == min(ours[w], theirs[w])]
    invented = got - (ours | theirs | (ours + theirs - base))
    return sorted(lost), sorted(revived), sorted(invented)


def still_missing(lost, result, case):
    """Those of `lost` that the whole file also lacks: git's own output may hold a passage twice."""
    ours, base, theirs, got = (words(text) for text in (case["ours"], case["base"], case["theirs"], result))
    changes = {word: (ours[word] - base[word], theirs[word] - base[word]) for word in lost}
    return [word for word, (a, b) in changes.items() if got[word] < base[word] + max(a, b) + min(0, a, b)]


def kept_both(committed, clean, conflicts):
    """Whether each word and punctuation mark occurs as often as applying both edits implies."""
    texts = [*("\n".join(sides) for sides in zip(*conflicts, strict=False)), committed, clean]
    ours, base, theirs, got, context = (Counter(re.findall(r"\w+|[^\w\s>\0]", text)) for text in texts)
    for token in {*ours, *base, *theirs, *got, *context}:
        a, b = ours[token] - base[token], theirs[token] - base[token]
        # Changes in the same direction may be one change that both sides made.
        low, high = sorted([a + b, max(a, b, key=abs) if a * b > 0 else a + b])
        if not low <= got[token] - context[token] - base[token] <= high:
            return False
    return True


def anchors(skeleton, lines):
    """Map the skeleton's line numbers to those of `lines`, through lines unique in both."""
    here, there = Counter(skeleton), Counter(lines)
    unique = {line for line in here if here[line] == there[line] == 1 and words(line)}
    a, b = ([n for n, line in enumerate(text) if line in unique] for text in (skeleton, lines))
    matcher = difflib.SequenceMatcher(None, [skeleton[n] for n in a], [lines[n] for n in b])
    found = {a[i + k]: b[j + k] for i, j, size in matcher.get_matching_blocks() for k in range(size)}
    return {-1: -1, **found, len(skeleton): len(lines)}


def stretches(skeleton, *texts):
    """Cut the skeleton and the texts at the anchors they share; yield the matching pieces."""
    texts = [skeleton.split("\n"), *(text.split("\n") for text in texts)]
    maps = [anchors(texts[0], lines) for lines in texts]
    cuts = sorted(set(maps[0]).intersection(*maps))
    for start, end in pairwise(cuts):
        yield ["\n".join(lines[at[start] + 1 : at[end]]) for lines, at in zip(texts, maps, strict=False)]


def judge(case, result, git_result, git_diff3):
    """One case's measures, as {name: [True or False for each file or region it applies to]}."""
    marks = {"errors": [result is None]}
    if not case["git_conflicts"]:
        return marks | {"clean_identical": [result == git_result]}
    result = git_diff3 if result is None else result
    conflicts = CONFLICT.findall(git_diff3)
    skeleton, holed = (CONFLICT.sub(HOLE + "\n", text) for text in (git_diff3, result))

    fair, pending = [], iter(conflicts)
    for clean, committed in stretches(skeleton, case["resolved"]):
        if here := [next(pending) for _ in range(clean.count(HOLE))]:
            fair += [kept_both(committed, clean, here)] * len(here)

    merged, agree, any_order, rest_agrees = [], [], [], True
    for clean, committed, proposed in stretches(skeleton, case["resolved"], holed):
        want, got, count = blocks(committed), blocks(proposed), clean.count(HOLE)
        merged += [HOLE not in proposed] * count
        agree += [got == want] * count
        any_order += [sorted(got) == sorted(want)] * count
        rest_agrees &= bool(count) or got in (want, blocks(clean))

    both_sides = CONFLICT.sub(r"\1\3", result)
    lost, revived, invented = word_faults(both_sides, skeleton, conflicts)
    marks |= {
        "files_merged": [HOLE not in holed],
        "regions_merged": merged,
        "regions_agree": [hit for hit, m in zip(agree, merged, strict=False) if m],
        "fair_precision": [hit for hit, m, f in zip(any_order, merged, fair, strict=False) if m and f],
        "fair_recall": [hit for hit, f in zip(any_order, fair, strict=False) if f],
        "unfair_merged": [m for m, f in zip(merged, fair, strict=False) if not f],
        "lost_words": [bool(still_missing(lost, both_sides, case))],
    }
    if HOLE not in holed:
        repeats = runs(result)
        surplus = repeats - (runs(case["ours"]) | runs(case["theirs"]))
        marks |= {
            "files_exact": [result == case["resolved"]],
            "files_normalised": [blocks(result) == blocks(case["resolved"])],
            "files_agree": [all(agree) and rest_agrees],
            "revived_words": [bool(revived)],
            "invented_words": [bool(invented)],
            "duplicated_runs": [any(repeats[run] > 1 for run in surplus)],
        }
    return marks


def conflict_words(text):
    return sum(len((ours + theirs).split()) for ours, _, theirs in CONFLICT.findall(text))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases")
    parser.add_argument("--details", type=Path, help="write each case's measures here, as JSON lines")
    parser.add_argument("command", nargs="+")
    args = parser.parse_args()
    totals, shares, details = Counter(), {}, []
    with gzip.open(args.cases, "rt", encoding="utf-8") as lines:
        for case in map(json.loads, lines):
            result, git_result = run(args.command, case), run(GIT, case)
            marks = judge(case, result, git_result, run([*GIT, "--diff3"], case))
            shown = git_result if result is None else result
            left = len(CONFLICT.findall(shown))
            totals.update(
                cases=1,
                git_files_left=int(case["git_conflicts"] > 0),
                files_left=int(left > 0),
                git_regions_left=case["git_conflicts"],
                regions_left=left,
                git_words_left=conflict_words(git_result),
                words_left=conflict_words(shown),
            )
            for name, hits in marks.items():
                shares.setdefault(name, []).extend(hits)
            details.append(json.dumps({"id": case["id"], "repo": case["repo"], **marks}) + "\n")
    if args.details:
        args.details.write_text("".join(details), encoding="utf-8")
    report = dict(totals)
    for name, hits in sorted(shares.items()):
        report[name] = [round(100 * sum(hits) / len(hits), 1) if hits else None, sum(hits), len(hits)]
    print("{\n" + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in report.items()) + "\n}")


if __name__ == "__main__":
    main()
