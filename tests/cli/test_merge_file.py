import codecs
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.cli.harness import COMMAND, run
from tests.systems import WINDOWS, needs_git

BASE = "# Pricing\n\nWe charge $12 a seat. The trial lasts 14 days.\n\nCafé hours.\n"
OURS, THEIRS = BASE.replace("14", "30"), BASE.replace("a seat", "a user")
MERGED = OURS.replace("a seat", "a user")
RIVAL = BASE.replace("14", "7")
NAMES = "ours.md", "base.md", "theirs.md"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def merge(ours, base, theirs, *options):
    for name, text in zip(NAMES, (ours, base, theirs), strict=True):
        Path(name).write_bytes(text.encode() if isinstance(text, str) else text)
    return run("merge-file", *options, *NAMES)


def git(*args, check=True):
    identity = ["-c", "user.name=tester", "-c", "user.email=tester@example.org"]
    return subprocess.run(["git", *identity, *args], capture_output=True, check=check)


def test_the_result_replaces_the_first_file_unless_printed():
    assert merge(OURS, BASE, THEIRS, "-p") == (0, MERGED.encode(), "")
    assert Path("ours.md").read_bytes() == OURS.encode()
    assert merge(OURS, BASE, THEIRS) == (0, b"", "")
    assert Path("ours.md").read_bytes() == MERGED.encode()


@needs_git
@pytest.mark.parametrize(
    "options",
    [
        [],
        ["--diff3"],
        ["--zdiff3"],
        ["--ours"],
        ["--theirs"],
        ["--union"],
        ["--marker-size=12", "-q"],
        ["-L", "mine"],
        ["--diff3", "-La", "-L", "b", "-L", "c"],
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_true_conflict_looks_as_it_does_in_git(options, end):
    ran = merge(*(text.replace("\n", end) for text in (OURS, BASE, RIVAL)), "-p", *options)
    gits = git("merge-file", "-p", *options, *NAMES, check=False)
    assert (ran.status, ran.data) == (gits.returncode, gits.stdout)


@needs_git
def test_a_conflict_in_a_last_line_with_no_end_looks_as_it_does_in_git():
    assert merge("a\n\nb", "a\n\nc", "a\n\nd", "-p").data == git("merge-file", "-p", *NAMES, check=False).stdout


@needs_git
def test_gits_conflict_style_is_followed():
    git("config", "--global", "merge.conflictStyle", "diff3")
    assert "||||||| base.md" in merge(OURS, BASE, RIVAL, "-p").out
    assert "|||||||" not in merge(OURS, BASE, RIVAL, "-p", "--no-diff3").out


@pytest.mark.parametrize(("count", "status"), [(2, 2), (200, 127)])
def test_the_status_counts_conflicts(count, status):
    apart = "Nobody changed this line.\n" * 11
    sides = ["".join(f"## Part {n}\n\n{word}\n\n{apart}" for n in range(count)) for word in ("x", "o", "y")]
    assert merge(*sides).status == status
    near = merge(*(side.replace(apart, "") for side in sides), "-p")
    assert near.status == near.out.count("<<<<<<<") == 1


@needs_git
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_what_git_merges_is_not_second_guessed(encoding):
    items = "- a\n- b\n- c\n"
    sides = "- price: $12\n" + items, items, items + "- price: $15\n"
    ran = merge(*(text.encode(encoding) for text in sides), "-p")
    assert (ran.status, ran.data.decode(encoding)) == (0, "- price: $12\n" + items + "- price: $15\n")


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    ],
)
def test_the_file_keeps_its_line_ends_and_encoding(saved):
    assert merge(saved(OURS), saved(BASE), saved(THEIRS), "-p")[:2] == (0, saved(MERGED))
    assert merge(saved(OURS), BASE, THEIRS, "-p")[:2] == (0, saved(MERGED))
    assert merge(OURS, BASE, saved(THEIRS), "-p")[:2] == (0, MERGED.encode())


@pytest.mark.parametrize(
    "saved", [lambda text: text.encode("cp1252"), lambda text: text.replace("\n", "\r\n", 1).encode()]
)
def test_other_encodings_and_mixed_line_ends_pass_through(saved):
    assert merge(saved(OURS), saved(BASE), saved(THEIRS), "-p")[:2] == (0, saved(MERGED))


def test_a_binary_file_is_refused_and_nothing_is_written():
    assert merge(OURS, BASE, b"\x89PNG\0\0") == (255, b"", "error: Cannot merge binary files: theirs.md\n")
    assert Path("ours.md").read_bytes() == OURS.encode()
    assert merge(OURS, BASE, b"\0", "-q") == (255, b"", "")


def test_errors_never_read_as_a_count_of_conflicts():
    missing = run("merge-file", *NAMES)
    assert missing.status == 255
    assert missing.err.startswith("error: ours.md: ")
    assert run("merge-file", "one.md").status == 129
    assert merge(OURS, BASE, THEIRS, "--nonsense").status == 129
    assert merge(OURS, BASE, THEIRS, "-La", "-Lb", "-Lc", "-Ld").status == 129


def test_it_works_without_git(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert merge(OURS, BASE, THEIRS, "-p")[:2] == (0, MERGED.encode())
    assert merge(OURS, BASE, RIVAL, "-p").status == 1


@pytest.mark.skipif(not WINDOWS, reason="only Windows looks for programs in the working directory")
def test_a_git_in_the_working_directory_is_not_run(monkeypatch):
    monkeypatch.delenv("NODEFAULTCURRENTDIRECTORYINEXEPATH", raising=False)
    shutil.copy(shutil.which("whoami"), "git.exe")
    merge(OURS, BASE, THEIRS, "-p")
    monkeypatch.setenv("PATH", str(Path.home()))
    with pytest.raises(FileNotFoundError):
        git("--version")


@needs_git
def test_blobs():
    git("init")
    merge(OURS, BASE, THEIRS, "-p")
    ran = run("merge-file", "--object-id", *git("hash-object", "-w", *NAMES).stdout.decode().split())
    assert git("cat-file", "blob", ran.out.strip()).stdout == MERGED.encode()
    assert run("merge-file", "--object-id", *NAMES).status == 255


@needs_git
@pytest.mark.parametrize(("theirs", "status"), [(THEIRS, 0), (RIVAL, 1)])
def test_as_the_merge_driver_of_a_real_merge(theirs, status):
    page = diverged(theirs)
    assert git("merge", "--no-edit", "side", check=False).returncode == status
    if status:
        assert b"<<<<<<< ours\nWe charge $12 a seat. The trial lasts 30 days.\n=======\n" in page.read_bytes()
        assert git("status", "--short").stdout == b'UU "a page.md"\n'
    else:
        assert git("show", "HEAD:a page.md").stdout == MERGED.encode()


def diverged(theirs):
    """Make a repository with the driver, in which `main` has OURS and `side` has `theirs`. Gives the page."""
    page = Path("a page.md")
    git("init", "-b", "main")
    driver = f"{shlex.join(COMMAND)} merge-file --marker-size %L -L ours -L base -L theirs %A %O %B"
    git("config", "merge.innernet.driver", driver)
    Path(".gitattributes").write_text("*.md merge=innernet\n")
    for move, text in ((["-c", "side"], BASE), (["-c", "main"], OURS), (["side"], theirs)):
        git("switch", *move)
        page.write_bytes(text.encode())
        git("add", ".")
        git("commit", "-m", "Edit")
    git("switch", "main")
    return page


@needs_git
@pytest.mark.skipif(WINDOWS, reason="git's command line is not read on Windows")
@pytest.mark.parametrize(
    ("command", "result"),
    [
        (["merge", "--no-edit", "-X", "theirs"], RIVAL),
        (["merge", "--no-edit", "--strategy-option=ours"], OURS),
        (["rebase", "-Xours"], RIVAL),
        (["merge", "-m", "-Xtheirs"], None),
    ],
)
def test_the_driver_follows_the_side_that_git_was_told_to_favour(command, result):
    page = diverged(RIVAL)
    assert git(*command, "side", check=False).returncode == (0 if result else 1)
    assert page.read_text("utf-8") == result if result else b"<<<<<<<" in page.read_bytes()


@needs_git
def test_a_binary_file_is_a_conflict_for_the_driver_and_does_not_end_the_merge():
    page = diverged("\0binary")
    assert git("merge", "side", check=False).returncode == 1
    assert git("status", "--short").stdout == b'UU "a page.md"\n'
    assert page.read_bytes() == OURS.encode()


def test_a_file_past_the_limit_is_refused():
    ran = merge(OURS, BASE, "a\n" * 5_000_001)
    assert (ran.status, Path("ours.md").read_bytes()) == (255, OURS.encode())
    assert "theirs.md is over 10 MB" in ran.err


@needs_git
def test_the_driver_leaves_a_file_past_the_limit_to_git(monkeypatch):
    monkeypatch.setattr("innernet_tui.repo.merge_driver.LARGEST_FILE", 10)
    names = [f".merge_file_{name}" for name in "abc"]
    for name, text in zip(names, (OURS, BASE, BASE + "\nMore.\n"), strict=True):
        Path(name).write_bytes(text.encode())
    assert run("merge-file", *names).status == 0
    assert Path(names[0]).read_bytes() == (OURS + "\nMore.\n").encode()
