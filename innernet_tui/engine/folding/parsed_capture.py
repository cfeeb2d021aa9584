"""A capture as a fold reads it: the subject, the body and its reason, without git's and the forge's boilerplate."""

import re
from typing import NamedTuple

from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store.capture_details import Sender
from innernet_tui.text.commit_messages import names_a_cause, paragraphs, sentences, without_diffstat
from innernet_tui.text.truncate import one_line

_READ_CHARACTERS = 40_000
_SUBJECT_CHARACTERS = 200
_REASON_CHARACTERS = 400

_SCOPES = re.compile(r"\W{0,3}? ?(?:[\w./`,# -]{1,30}(?:\([^()]{0,30}\))?!?: +|\[[\w -]{1,20}\] +)*")
_PULL_REQUEST = re.compile(r"Merge pull request (#\d+) from [^/\s]+/(\S+)")
_MERGE = re.compile(r"Merge (?:remote-tracking )?(?:branch(?:es)?|tag|commit) '([^']+)'")
_NOT_PROSE = re.compile(
    r"\s{2}|\t|[$>|#<\[]|---|https?://|[A-Z][a-z]+(?:-\w+)+: |(?:Bumps|Updates) [\[`]|Bumps the |updated-dependencies"
    r"|(?i:(?:this )?(?:fix(?:es)?|close[sd]?|refs?|resolves|part of|see|cc|follow.?up(?: to)?):? +(?:#|@|http))"
    r"|This reverts commit|\(cherry picked|Thanks|Squashed commit|commit [0-9a-f]{40}|Author: |Date: "
)


class ParsedCapture(NamedTuple):
    """`at` is when it happened, in UTC milliseconds. `ref` is how a page cites it."""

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
    sender: Sender = ""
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


def parse_capture(content: str) -> ParsedCapture:
    content, files = without_diffstat(content)
    subject, _, body = content[:_READ_CHARACTERS].partition("\n")
    closes: tuple[str, ...] = ()
    if pull := _PULL_REQUEST.match(subject):
        title, _, body = body.strip().partition("\n")
        subject, closes = f"{title} ({pull[1]})" if title else subject, (pull[2],)
    elif merge := _MERGE.match(subject):
        closes = (merge[1].removeprefix("origin/"),)
    return ParsedCapture(
        one_line(subject, _SUBJECT_CHARACTERS, whole_words=True), body.strip("\n"), files, closes=closes
    )


def plain(subject: str) -> str:
    """Without its pull request's number and full stop, so that a commit and its squashed copy compare equal."""
    return re.sub(r"(?: \(#\d+\))+$", "", subject.strip()).rstrip(". ")


def split_scope(subject: str) -> tuple[str, str]:
    """ "feat(cli): add x" is "feat(cli): " and "add x"."""
    subject = plain(subject)
    end = found.end() if (found := _SCOPES.match(subject)) else 0
    return subject[:end], re.sub(r"^[^\w`'\"]+ ", "", subject[end:])


def reason(body: str) -> str:
    """The author's own sentences on why: the opening, or else the first that names a cause."""
    written: list[str] = []
    opening: list[str] = []
    is_squashed = body.startswith("* ")  # then each paragraph explains one small step, not the whole
    for paragraph in paragraphs(body):
        lines = [line for line in paragraph.split("\n") if not _NOT_PROSE.match(line) or line.startswith("http")]
        if is_squashed or _NOT_PROSE.match(paragraph) or not lines:
            continue
        text = " ".join(" ".join(re.sub(r"^[-*] (.*?)\.?$", r"\1.", line) for line in lines).split())
        found = [sentence for sentence in sentences(text) if not sentence.endswith(":") and " " in sentence]
        opening = opening or found
        written += found
    cause = next((sentence for sentence in written if names_a_cause(sentence)), None)
    chosen = opening[:3]
    if cause and cause not in chosen:
        chosen = [written[written.index(cause) - 1], cause]
    while len(chosen) > 1 and len(" ".join(chosen)) > _REASON_CHARACTERS:
        if chosen[-1] == cause and len(chosen) == 2 and re.match("(?:This|That|It) ", cause):
            break  # it would have nothing to refer to
        chosen.pop(0 if chosen[-1] == cause else -1)
    return one_line(" ".join(chosen), _REASON_CHARACTERS, whole_words=True)
