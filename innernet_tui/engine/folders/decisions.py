"""What is to become of a file, whether a folder or git sent it."""

from dataclasses import replace
from functools import lru_cache

from innernet_tui.engine.folders.bases import FileOrigin
from innernet_tui.engine.store.records import digest, slot_of
from innernet_tui.model.folders import EMPTIED, Base, FileResult, SentFile
from innernet_tui.model.pages import Page
from innernet_tui.model.quick_dataclass import quick_dataclass

BOTH_CHANGED = "the file and the page both changed"
FILE_REMOVED = "the file was removed, and the page changed"
PAGE_REMOVED = "the page was removed, and the file changed"
MOVED_ONTO = "the file was moved onto another page, which differs"
UNRELATED = "the file and the page differ, and neither came from the other"
# A file that waits for one of these, or for a reason that begins so, may merge cleanly. It only needs a look.
WENT_BACK = "it went back to an older version"
UNDOES = "it undoes a change that it had received"
A_COPY = "it looks like a drive's conflict copy of"
FROM_A_GIT_BRANCH = "it is the version on the git branch"


@quick_dataclass
class Decision:
    """`text` is what lands, under `name`. A file that waits may have some: those of its edits that need not.

    `base` is the file's next base, unless all of it lands. `base_text` is that base's text, if it may be new.
    """

    file: SentFile
    origin: FileOrigin
    result: FileResult
    base: Base | None
    name: str
    text: str | None = None
    why: str = ""
    base_text: str | None = None

    @property
    def lands(self) -> bool:
        return self.text is not None or self.result == "removed"

    @property
    def is_conflict(self) -> bool:
        return not self.why.startswith((WENT_BACK, UNDOES, EMPTIED, A_COPY, FROM_A_GIT_BRANCH))

    def waiting(self, why: str) -> "Decision":
        return replace(self, result="waits", why=why)

    def from_text(self, text: str) -> "Decision":
        """The same, with this text as the file's base."""
        assert self.base is not None
        return replace(self, base=self.base._replace(version=version_of(text)), base_text=text)


@lru_cache(maxsize=4)  # each step of a send asks again about the same text
def version_of(text: str) -> str:
    return digest(text.encode())


def merged_text(file: SentFile, page: str, base: str, text: str) -> str | None:
    """The page with the edits from `base` to `text`, or None if that needs a person."""
    if page in (base, text):
        return text
    if text == base:
        return page
    from innernet_tui.engine.pages.proposals import propose  # most sends merge nothing, and start sooner

    return propose(*(Page(file.name, side, "", file.kind) for side in (page, base, text))).content


def base_name(decision: Decision) -> str:
    """What the folder takes its page to be called. A rename in the memory is news until the file has followed it."""
    file, base, page = decision.file, decision.origin.base, decision.origin.page
    if page is None or decision.name != page.name:
        return decision.name
    if base and (decision.result == "waits" or not was_moved(file, base)):
        return base.name
    if page.slot == slot_of(file.name, file.kind):
        return page.name
    return file.name


def was_moved(file: SentFile, base: Base) -> bool:
    return bool(file.old_path) or slot_of(file.name, file.kind) != slot_of(base.name, file.kind)


def one_for_each_page(decisions: list[Decision]) -> list[Decision]:
    """Two files can stand for one page, as when it was renamed and a folder holds it under both names.

    Then removing one of them removes no page. And one may land and one may wait, but no more.
    """
    still_held = {one.origin.lineage for one in decisions if one.origin.page and one.file.content is not None}
    first_paths: dict[tuple[str | int, bool], str] = {}
    checked = {}
    # What waits already keeps its place.
    for decision in sorted(decisions, key=lambda one: not one.file.waits):
        file = decision.file
        if file.content is None and decision.origin.lineage in still_held:
            decision = replace(decision, result="unchanged", base=None)
        elif decision.lands or decision.result == "waits":
            # Two files may claim one name, or give one page two names.
            slot, page = slot_of(decision.name, file.kind), decision.origin.page
            claims = [(claim, decision.lands) for claim in (slot, page.lineage if page else slot)]
            first = next((first_paths[claim] for claim in claims if claim in first_paths), None)
            if first is None:
                first_paths |= dict.fromkeys(claims, file.path)
            else:
                why = f"{file.path} and {first} both change the page {decision.name!r}."
                why += f" Run this again once {first} is in."
                decision = replace(decision, result="refused", base=file.base, text=None, why=why)
        checked[file.path] = decision
    return [checked[decision.file.path] for decision in decisions]
