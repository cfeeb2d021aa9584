"""Git's tags as captures. The fold decides which of them are releases."""

import re
from collections.abc import Mapping

from innernet_tui.folders.asking_git import Git, iso_from_seconds, valid_text
from innernet_tui.model.captures import NewCapture
from innernet_tui.text.secret_masking import mask

_AT_ONCE = 50
_RELEASE_BRANCH = re.compile(r"(?i)refs/remotes/[^/]+/(?:release|stable|maint|v?\d+[._])")
_RELEASE_BRANCHES = 100
_ANNOTATION_CHARACTERS = 4000
_WITH_A_DIGIT = "refs/tags/**/*[0-9]*"
_OLDEST_FIRST = ("--sort=version:refname", "--sort=creatordate")  # the last key is the first that counts
_FORMAT = "%00%(refname:strip=2)%00%(creatordate:unix)%00%(taggername)%00%(contents:subject)%0a%0a%(contents:body)"


def new_releases(git: Git, sent: list[str], main_tips: list[str], refs: Mapping[str, str]) -> list[NewCapture]:
    """The newest tags that are not in `sent`, oldest first. All that qualify are added to `sent`.

    A tag counts once it is on the main branch, or on a remote's release branch, such as `origin/stable/4.2`.
    """
    known = set(sent)
    names = valid_text(git.run("for-each-ref", "--format=%(refname:strip=2)", _WITH_A_DIGIT)).split("\n")
    if not main_tips or known.issuperset(filter(None, names)):
        return []
    lines = [sha for ref, sha in refs.items() if _RELEASE_BRANCH.match(ref)][-_RELEASE_BRANCHES:]
    merged = (f"--merged={tip}" for tip in dict.fromkeys([*main_tips, *lines]))
    listed = git.run("for-each-ref", *_OLDEST_FIRST, f"--format={_FORMAT}", *merged, _WITH_A_DIGIT)
    fields = valid_text(listed).split("\0")[1:]
    tags = [tag for tag in zip(*(fields[start::4] for start in range(4)), strict=False) if tag[0] not in known]
    sent += (name for name, *_ in tags)
    return [_capture(*tag) for tag in tags[-_AT_ONCE:]]


def _capture(name: str, seconds: str, tagger: str, annotation: str) -> NewCapture:
    # A tag with no tagger has no text of its own, and git gives its commit's message in place of one.
    said = mask(annotation[:_ANNOTATION_CHARACTERS]).strip() if tagger else ""
    content = f"Release {name}" if said in ("", name, f"Release {name}") else f"Release {name}\n\n{said}"
    name = name[:150]
    return NewCapture(
        content, "git", ("release",), f"tag:{name}", iso_from_seconds(seconds), git_author=tagger[:200], release=name
    )
