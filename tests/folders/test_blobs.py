from contextlib import closing

import pytest

from innernet_tui.folders.asking_git import Blobs, Git


def test_blobs_are_read_rightly_whatever_was_expected(tmp_path):
    git = Git(tmp_path)
    git.run("init", "-q")
    texts = ["first", "second", "x" * 3_000_000, "last"]
    first, second, large, last = (git.run("hash-object", "-w", "--stdin", text=text).strip() for text in texts)
    missing = "1" * len(first)

    with closing(Blobs(git, limit=1000)) as blobs:
        blobs.expect([first, missing, large, last])
        assert blobs.read(first) == b"first"
        with pytest.raises(KeyError):
            blobs.read(missing)
        assert [blobs.read(id) for id in (large, last, second)] == [None, b"last", b"second"]

        blobs.expect([first, large, last])
        assert [blobs.read(id) for id in (second, large, first)] == [b"second", None, b"first"]
        blobs.expect([large, large])  # git is left with more to write than a pipe holds
