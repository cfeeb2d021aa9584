"""A capture as a fold reads it: the subject, the body and its reason, without git's and the forge's boilerplate."""

import re
from functools import lru_cache
from typing import NamedTuple

from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import captures, contents
from innernet_tui.engine.store.captures import StoredCapture
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.actors import Sender
from innernet_tui.text.commit_messages import names_a_cause, paragraphs, without_diffstat
from innernet_tui.text.sentences import sentences
from innernet_tui.text.truncate import one_line

_READ_CHARACTERS = 40_000
_SUBJECT_CHARACTERS = 200
_REASON_CHARACTERS = 400

_CI = re.compile(
    r"(?i)(?<![a-z])(?:git|ci|cd|cicd|deploy\w*|builds?|pipelines?|actions|github|gitlab|jenkins|circleci|buildkite"
    r"|travis)(?![a-z])"
)
_SCOPES = re.compile(r"\W{0,3}? ?(?:[\w./`,# -]{1,30}(?:\([^()]{0,30}\))?!?: +|\[[\w -]{1,20}\] +)*")
_PULL_REQUEST = re.compile(r"Merge pull request (#\d+) from [^/\s]+/(\S+)")
_MERGE = re.compile(r"Merge (?:remote-tracking )?(?:branch(?:es)?|tag|commit) '([^']+)'")
_NOT_PROSE = re.compile(
    r"\s{2}|\t|[$>|#<\[]|---|https?://|[A-Z][a-z]+(?:-\w+)+: |(?:Bumps|Updates) [\[`]|Bumps the |updated-dependencies"
    r"|(?i:(?:this )?(?:fix(?:es)?|close[sd]?|refs?|resolves|part of|see|cc|follow.?up(?: to)?):? +(?:#|@|http))"
    r"|This reverts commit|\(cherry picked|Thanks|Squashed commit|commit [0-9a-f]{40}|Author: |Date: "
)


class ParsedCapture(NamedTuple):
    """`at` is when it happened, in UTC milliseconds. `ref` is how a page cites it.

    `finding` is the whole text of what a person or an agent captured on purpose. Git's and CI's captures have none.
    """

    subject: str
    body: str = ""
    files: tuple[str, ...] = ()
    number: int = 0
    at: int = 0
    sha: str = ""
    branch: str = ""
    unmerged: bool = False
    tags: tuple[str, ...] = ()
    closes: tuple[str, ...] = ()
    release: str = ""
    place: str = ""
    sender: Sender = ""
    finding: str = ""
    replaced: "ParsedCapture | None" = None
    reverted: "ParsedCapture | None" = None

    @property
    def date(self) -> str:
        return iso_time(self.at)[:10]

    @property
    def ref(self) -> str:
        return self.sha[:7] or f"capture {self.number}"

    @property
    def is_commit(self) -> bool:
        return bool(self.sha or self.files)

    @property
    def is_bare_merge(self) -> bool:
        return bool(_MERGE.match(self.subject) or _PULL_REQUEST.match(self.subject))


def parse_message(content: str) -> ParsedCapture:
    """What the words alone say. A merged pull request's subject is its title."""
    subject, _, body = content[:_READ_CHARACTERS].partition("\n")
    closes = []
    if pull := _PULL_REQUEST.match(subject):
        title, _, body = body.strip().partition("\n")
        closes.append(pull[2])
        if title:
            subject = f"{title} ({pull[1]})"
    elif merge := _MERGE.match(subject):
        closes.append(merge[1].removeprefix("origin/"))
    return ParsedCapture(
        one_line(subject, _SUBJECT_CHARACTERS, whole_words=True), body.strip("\n"), closes=tuple(closes)
    )


def read_capture(tx: Tx, kept: StoredCapture, *, with_earlier: bool = True) -> ParsedCapture:
    """`with_earlier` also reads the captures that this one rewords or reverts."""
    details = kept.details
    content, files = without_diffstat(contents.read(tx, kept.version))
    message = parse_message(content)

    def earlier(key: str = "", sha: str = "") -> ParsedCapture | None:
        found = captures.known_as(tx, key, sha) if with_earlier else None
        return read_capture(tx, captures.numbered(tx, [found.number])[0], with_earlier=False) if found else None

    reverted = re.search(r"This reverts commit ([0-9a-f]{40,64})", message.body)
    # An agent's source is its own name, which may be "GitHub Copilot".
    is_from_ci = details.get("sender") != "agent" and _CI.search(details.get("source", ""))
    return message._replace(
        files=tuple(details.get("paths", files)),
        number=kept.row.number,
        at=details["at"],
        sha=kept.row.sha,
        branch=details.get("branch", ""),
        unmerged=bool(kept.row.unmerged),
        tags=tuple(details.get("tags", ())),
        closes=(*details.get("closes", ()), *message.closes),
        release=details.get("release", ""),
        place=details.get("place", ""),
        sender=details.get("sender", ""),
        finding="" if kept.row.sha or files or is_from_ci else content[:_READ_CHARACTERS],
        replaced=earlier(key=details.get("replaces", "")),
        reverted=earlier(sha=reverted[1]) if reverted else None,
    )


@lru_cache(maxsize=256)  # each capture is compared with every item on a list
def plain(subject: str) -> str:
    """Without its pull request's number and full stop, so that a commit and its squashed copy compare equal."""
    return re.sub(r"(?: \(#\d+\))+$", "", subject.strip()).rstrip(".! ")


def split_scope(subject: str) -> tuple[str, str]:
    """ "feat(cli): add x" is "feat(cli): " and "add x"."""
    subject = plain(subject)
    end = found.end() if (found := _SCOPES.match(subject)) else 0
    return subject[:end], re.sub(r"^[^\w`'\"]+ ", "", subject[end:])


@lru_cache(maxsize=1)  # several rules ask for it in turn
def reason(body: str) -> str:
    """The author's own sentences on why: the opening, or else the first that names a cause, with the one before it."""
    if body.startswith("* "):  # in a squashed commit, each paragraph explains one small step and not the whole
        return ""
    written: list[str] = []
    opening: list[str] = []
    for paragraph in paragraphs(body):
        if _NOT_PROSE.match(paragraph):
            continue
        lines = [line for line in paragraph.split("\n") if not _NOT_PROSE.match(line) or line.startswith("http")]
        found = [sentence for sentence in sentences("\n".join(lines)) if " " in sentence and sentence[-1] != ":"]
        opening = opening or found
        written += found
    cause = next((sentence for sentence in written if names_a_cause(sentence)), None)
    chosen = opening[:3]
    if cause and cause not in chosen:
        chosen = [written[written.index(cause) - 1], cause]
    while len(chosen) > 1 and len(" ".join(chosen)) > _REASON_CHARACTERS:
        chosen.pop(0 if chosen[-1] == cause else -1)
    # A list item may have no full stop to part it from the next.
    stopped = [re.sub(r"(?<=[\w`)])$", ".", sentence) for sentence in chosen[:-1]]
    return one_line(" ".join([*stopped, *chosen[-1:]]), _REASON_CHARACTERS, whole_words=True)
