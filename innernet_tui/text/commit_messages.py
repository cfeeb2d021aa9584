"""What the author of a git commit wrote, without git's and the forge's boilerplate."""

import re

from innernet_tui.text.markdown.blocks import blanked, fences
from innernet_tui.text.markdown.line_shapes import is_item
from innernet_tui.text.sentences import sentences_in

_DIFFSTAT = re.compile(r"\n\n((?: .*\n)*) (\d+) files? changed[^\n]*\Z")
_TRAILER = re.compile(
    r"[A-Z][a-z]*(?:-\w+)+: |(?i:[\w-]+-by: )|\(cherry picked from |-{3,}$|updated-dependencies:"
    r"|(?i:(?:fix(?:es)?|close[sd]?|refs?|resolves|pr|cc|bug):? +(?:[#@]|http)\S+(?:,? #\d+)*\.?$)"
)
_BOT = re.compile(r"(?i)\bbot\b|^(?:dependabot|renovate|greenkeeper|github.actions)")
_CAUSE = re.compile(
    r"(?i)\b(?:because|since|so that|so we|otherwise|in order to|to avoid|due to|the reason|reason:|why:"
    r"|(?:this|it|which) (?:will |should |would )?(?:makes?|allows?|lets?|avoids?|helps?|prevents?|ensures?))"
)


def without_diffstat(text: str) -> tuple[str, tuple[str, ...]]:
    """The message, and the files that its diffstat names. Captures from 0.2.0 end with one."""
    stat = _DIFFSTAT.match(text, max(text.rfind("\n\n"), 0))
    if stat is None:
        return text, ()
    return text[: stat.start()], tuple(line.partition("|")[0].strip() for line in stat[1].splitlines() if "|" in line)


def paragraphs(body: str) -> list[str]:
    """Outside code fences."""
    # The first line break keeps a body that opens with `---` from being read as front matter.
    prose = blanked(f"\n{body}", fences(f"\n{body}"))
    return [part.strip("\n") for part in re.split(r"\n(?:[ \t]*\n)+", prose) if part.strip()]


def body_sentences(body: str) -> list[str]:
    """The body's sentences and list items, each on one line, less code, comments and trailers."""
    found = []
    for paragraph in paragraphs(re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", body)):
        if paragraph.startswith("---\nupdated-dependencies:"):
            continue
        kept = "\n".join(line for line in paragraph.split("\n") if not _TRAILER.match(line))
        for sentence in sentences_in(kept):
            # An item keeps its bullet, which parts it from the next when they are shown on one line.
            before = kept[kept.rfind("\n", 0, sentence.start) + 1 : sentence.start]
            opens_an_item = is_item(before) and len(before.split()) == 1
            found.append(f"{before.strip()} {sentence.text}" if opens_an_item else sentence.text)
    return found


def is_a_bot(author: str) -> bool:
    return bool(_BOT.search(author))


def names_a_cause(text: str) -> bool:
    return bool(_CAUSE.search(text))
