"""Texts read as by a process that did not write them."""

import random
import sys
from concurrent.futures import ThreadPoolExecutor

from innernet_tui.engine.store import contents
from tests.contract.support import save


def test_threads_that_read_the_same_uncached_versions_all_get_them(memory, monkeypatch):
    versions = {save(memory, {"page": text}): text for text in (f"version {number}\n" * 20 for number in range(200))}
    monkeypatch.setattr(contents, "_cache", contents._Cache())
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(8) as threads:
            asked = [commit for commit in versions for _ in range(8)]
            read = list(threads.map(lambda commit: memory.pages.read("page", at=commit).content, asked))
    finally:
        sys.setswitchinterval(interval)
    assert read == [versions[commit] for commit in asked]


def test_every_version_of_a_page_that_grows_shrinks_and_empties_reads_back(memory, monkeypatch):
    chance, versions = random.Random(1), {}
    whole = " ".join(f"wörd{chance.randrange(999)}" for _ in range(40_000))
    for number, length in enumerate([0, *chance.choices([1, 2, 90, 5000, 300_000], k=40)]):
        text = whole[number : number + length]
        if commit := save(memory, {"page": text}):
            versions[commit] = text
    for commit, text in versions.items():
        monkeypatch.setattr(contents, "_cache", contents._Cache())
        assert memory.pages.read("page", at=commit).content == text
    monkeypatch.setattr(contents, "_cache", contents._Cache())
    assert [blamed.hash for blamed in memory.history.blame("page").commits] == [commit]


def test_a_text_stored_against_an_empty_one_or_before_one_reads_back(memory, monkeypatch):
    versions = {save(memory, {"page": text}): text for text in ("first", "", "after nothing", "last")}
    for commit, text in versions.items():
        monkeypatch.setattr(contents, "_cache", contents._Cache())
        assert memory.pages.read("page", at=commit).content == text
