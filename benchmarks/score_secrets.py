"""Count the pages that the check for secrets would stop.

    python -m benchmarks.score_secrets [--gitleaks gitleaks.toml] REPO...

Each REPO is a git repository, bare or not; its Markdown pages at HEAD are read. Look at each line that is printed:
a stop is false if it is no real secret. `--gitleaks` lists the rules in that file whose keywords match no prefix here.
"""

import argparse
import io
import subprocess
import tarfile
import time
import tomllib
from collections.abc import Iterator
from pathlib import Path

from innernet_tui.text.secret_check import find_secrets
from innernet_tui.text.secret_rules import RULES


def pages(repo: Path) -> Iterator[tuple[str, str]]:
    archive = subprocess.run(["git", "-C", repo, "archive", "HEAD", "*.md"], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        for member in files:
            if member.isfile() and (file := files.extractfile(member)):
                yield member.name, file.read().decode(errors="replace")


def uncovered_rules(rule_set: Path) -> list[str]:
    """Less those that guess from a nearby word, whose patterns all allow up to 50 characters before it."""
    prefixes = [prefix.lower() for rule in RULES for prefix in rule.prefixes.split()]
    rules = [
        rule for rule in tomllib.loads(rule_set.read_text("utf-8"))["rules"] if "{0,50}?" not in rule.get("regex", "")
    ]
    return [
        rule["id"]
        for rule in rules
        if not any(
            prefix.startswith(word) or word.startswith(prefix)
            for word in rule.get("keywords", ())
            for prefix in prefixes
        )
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", nargs="*", type=Path)
    parser.add_argument("--gitleaks", type=Path)
    given = parser.parse_args()
    every = [(f"{repo}: {name}", text) for repo in given.repos for name, text in pages(repo)]
    start = time.process_time()
    stopped = [(name, text, found) for name, text in every if (found := find_secrets(text))]
    seconds = time.process_time() - start
    for name, text, (first, *_) in stopped:
        print(f"{name}: {first.what}: {text[first.start : first.start + 24]!r}…")
    megabytes = sum(len(text) for _, text in every) / 1e6
    print(f"{len(stopped)} of {len(every)} pages stopped; {megabytes:.1f} MB in {seconds:.2f} s of CPU")
    if given.gitleaks:
        print("Not covered:", *uncovered_rules(given.gitleaks))


if __name__ == "__main__":
    main()
