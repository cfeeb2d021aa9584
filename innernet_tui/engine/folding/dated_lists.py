"""The pages that folds keep, and the short dated lists on them. Whatever else people write there stays as it is."""

import re
from collections.abc import Callable
from typing import NamedTuple

from innernet_tui.text import ledger
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.headings import headings

RECENT, DECISIONS, IN_PROGRESS = "recent-changes", "decisions", "in-progress"
LISTS = (RECENT, DECISIONS, IN_PROGRESS)

BLANK_PAGES = {
    RECENT: "# Recent changes\n\nNewest first, with the author's reason where one was given.\n",
    DECISIONS: "# Decisions\n\nNewest first. Search finds the older ones.\n",
    IN_PROGRESS: "# In progress\n\nWork on git branches that are not merged. None of it is settled.\n",
    "facts": "# Facts\n",
    "dependencies": "",  # 0.2.0 began one. Its lines are still kept current, but none is added.
    "releases": "# Releases\n\nThe current version is that of the latest release. Git's tags say which that is.\n",
}

_BRANCH = "On branch "
_MOST_BRANCHES = 8
_ITEM = re.compile(r"(?m)^- (.+) \((\d{4}-\d\d-\d\d), ([0-9a-f]{7}|capture \d+)\)(?:\n|\Z)((?:  .*(?:\n|\Z))*)")


class ListSection(NamedTuple):
    """A section of a page, and how many items it holds. If it `prizes_reasons`, those with none leave first."""

    page: str
    heading: str
    most: int
    prizes_reasons: bool = False


CHANGES = ListSection(RECENT, "Changes", 15)
UPKEEP = ListSection(RECENT, "Upkeep", 5)
DECIDED = ListSection(DECISIONS, "Decided", 30, prizes_reasons=True)
CHOICES = ListSection(DECISIONS, "Choices", 15, prizes_reasons=True)
RETIRED = ListSection(DECISIONS, "Deprecated or dropped", 12)
TAGS = ListSection("releases", "Tags", 10)


def branch_section(branch: str) -> ListSection:
    return ListSection(IN_PROGRESS, f"{_BRANCH}`{branch}`" if branch else f"{_BRANCH}(none)", 5)


class DatedItem(NamedTuple):
    subject: str
    date: str
    ref: str
    reason: str = ""
    heading: str = ""

    def text(self) -> str:
        # Indented under the item, a reason could still open a heading or a fence.
        reason = re.sub(r"^(?=#|```|~~~|[-=]+$|(?:[-*+]|\d+[.)]) )", r"\\", self.reason)
        subject = re.sub(r"^(?=```|~~~)", r"\\", self.subject)
        return f"- {subject} ({self.date}, {self.ref})\n" + (f"  {reason}\n" if reason else "")


class _ItemOnPage(NamedTuple):
    item: DatedItem
    start: int
    end: int


def filed(text: str, section: ListSection, item: DatedItem) -> str:
    """With the item in date order. The oldest leave a section that is full."""
    there = [placed for placed in _items(text) if placed.item.heading == section.heading]
    if there:
        at = next((placed.start for placed in there if placed.item.date <= item.date), there[-1].end)
        text = ended(text[:at]) + item.text() + text[at:]
    else:
        text = _with_first_item(text, section, item)
    if len(there) >= section.most:
        kept = [placed.item for placed in _items(text) if placed.item.heading == section.heading]
        newest = section.most // 3
        staying = kept[:newest] + sorted(kept[newest:], key=lambda item: section.prizes_reasons and not item.reason)
        text = withdrawn(text, set(staying[section.most :]).__contains__)[0]
    if section.page == IN_PROGRESS and not there:
        by_age = sorted((placed.item for placed in _items(text)), key=lambda item: item.date, reverse=True)
        stale = list(dict.fromkeys(item.heading for item in by_age if item.heading.startswith(_BRANCH)))
        text = withdrawn(text, lambda item: item.heading in stale[_MOST_BRANCHES:])[0]
    return text


def withdrawn(text: str, matches: Callable[[DatedItem], bool]) -> tuple[str, list[DatedItem]]:
    """The page without the items that match, nor the headings that they leave empty; and those items."""
    gone = [placed for placed in _items(text) if matches(placed.item)]
    for placed in reversed(gone):
        text = text[: placed.start] + text[placed.end :]
    for heading in {placed.item.heading for placed in gone}:
        text = re.sub(rf"\n## {re.escape(heading)}\n\s*?(?=\n##? |\Z)", "", text)
    return text, [placed.item for placed in gone]


def appended(text: str, block: str) -> str:
    """With a paragraph at the end of the body, above the ledger."""
    heading = ledger.history_heading(text)
    at = heading.start if heading else len(text)
    above = text[:at].rstrip("\n")
    return f"{above}\n\n" * bool(above) + ended(block) + f"\n{text[at:]}" * bool(heading)


def _with_first_item(text: str, section: ListSection, item: DatedItem) -> str:
    found = headings(text)
    if own := next((heading for heading in found if heading.title == section.heading), None):
        return f"{ended(text[: own.end])}\n{item.text()}{text[own.end :]}"
    block = f"## {section.heading}\n\n{item.text()}"
    order = [section.heading for section in (CHANGES, UPKEEP, DECIDED, CHOICES, RETIRED)]
    later = tuple(order[order.index(section.heading) + 1 :]) if section.heading in order else (_BRANCH,)
    if below := next((heading for heading in found if heading.title.startswith(later)), None):
        return f"{text[: below.start]}{block}\n{text[below.start :]}"
    return appended(text, block)


def _items(text: str) -> list[_ItemOnPage]:
    found = headings(text)
    prose = prose_only(text)
    ends = [*(heading.start for heading in found[1:]), len(text)]
    return [
        _ItemOnPage(DatedItem(item[1], item[2], item[3], item[4].strip(), heading.title), *item.span())
        for heading, end in zip(found, ends, strict=False)
        if heading.title.lower() != "history"
        for item in _ITEM.finditer(text, heading.end, end)
        if prose[item.start()] == "-"
    ]


def has_dated_lines(text: str) -> bool:
    """Whether a fold has written an item or a fact here."""
    return bool(_ITEM.search(text) or re.search(r"(?m) \(as of \d{4}-\d\d-\d\d\)$", text))
