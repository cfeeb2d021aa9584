"""`overview` follows the README, tags become releases, and clones that lack history or files."""

import pytest

from tests.repo.world import Repo, captures, page

README = "# Atlas\n\nThe model is {}.\n\nIt works {}.\n"


def readme(repo, model, works="offline", *options):
    repo.commit(f"Describe {model} {works}", "README.md", README.format(model, works), *options)
    return page(repo, "overview")


def edit(repo, old, new):
    file = repo.path.parent / "page.md"
    file.write_text(page(repo, "overview").replace(old, new))
    repo.json("save", "overview", str(file))


def test_the_page_follows_and_peoples_edits_stay_or_wait(repo):
    assert readme(repo, "alpha") == README.format("alpha", "offline")
    assert "amended" in readme(repo, "amended", "offline", "--amend")
    edit(repo, "offline", "anywhere")
    assert readme(repo, "beta") == README.format("beta", "anywhere")

    readme(repo, "beta", "online")
    assert readme(repo, "gamma", "online") == README.format("beta", "anywhere")
    repo.json("branch", "resolve", "readme", "overview", "--branch-side")
    repo.json("branch", "merge", "readme")
    assert page(repo, "overview") == README.format("gamma", "online")
    assert readme(repo, "delta", "online") == README.format("delta", "online")

    repo.git("switch", "-qc", "idea")
    assert "delta" in readme(repo, "unmerged")


@pytest.mark.parametrize("has_fetched", [False, True])
def test_a_clone_that_is_behind_does_not_take_the_page_back(repo, has_fetched):
    readme(repo, "alpha")
    behind = repo.clone("behind")
    readme(repo, "beta")
    if has_fetched:
        behind.git("fetch", "-q")
    behind.json("init")
    assert "beta" in page(repo, "overview")


def test_a_capture_has_gits_author_and_paths_and_a_tag_is_a_release(repo):
    repo.commit("Add the queue", "src/queue é.py", None, "--author", "Ana Lima <ana@example.com>")
    repo.git("tag", "-a", "v1.2.0", "-m", "The queue")
    repo.git("switch", "-qc", "idea")
    repo.commit("Try it")
    repo.git("tag", "v9.0.0")
    repo.json("sync")
    found = {capture["content"]: capture for capture in captures(repo)}
    assert (found["Add the queue"]["git_author"], found["Add the queue"]["paths"]) == ("Ana Lima", ["src/queue é.py"])
    assert [content for content in found if "Release" in content] == ["Release v1.2.0\n\nThe queue"]
    assert "1.2.0" in page(repo, "releases")


@pytest.mark.parametrize(
    ("option", "paths"),
    [("--filter=blob:none", [["README.md"], ["a"], ["a"]]), ("--filter=tree:0", [[]] * 3), ("--depth=1", [[]])],
)
def test_a_partial_clone_needs_no_origin_and_a_shallow_one_invents_no_paths(plain, tmp_path, option, paths):
    plain.commit("One", "a")
    plain.commit("Two", "a")
    plain.git("config", "uploadpack.allowFilter", "true")
    plain.git("clone", "-q", option, plain.path.as_uri(), str(tmp_path / "part"))
    part = Repo(tmp_path / "part")
    part.git("remote", "set-url", "origin", str(tmp_path / "away"))
    assert part.json("init", "--project", "atlas")["problems"] == []
    assert [capture["paths"] for capture in captures(part)] == paths


def test_a_bare_clones_worktree_takes_the_repos_name(plain, tmp_path):
    plain.git("clone", "-q", "--bare", ".", str(tmp_path / "maps.git"))
    Repo(tmp_path / "maps.git").git("worktree", "add", "-q", str(tmp_path / "main"), "main")
    assert Repo(tmp_path / "main").json("init")["slug"] == "maps"
