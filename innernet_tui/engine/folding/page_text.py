"""What a fold reads and changes in a page: dated lists and `topic: value` lines. Code and all else stay as they are."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from innernet_tui.text import ledger
from innernet_tui.text.facts import fact_in
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.line_shapes import FENCE_MARK, ITEM_MARK
from innernet_tui.text.names import name_key

RECENT, DECISIONS, IN_PROGRESS, FINDINGS = "recent-changes", "decisions", "in-progress", "findings"
LISTS = (RECENT, DECISIONS, IN_PROGRESS, FINDINGS)

BLANK_PAGES = {
    RECENT: "# Recent changes\n\nNewest first, with the author's reason where one was given.\n",
    DECISIONS: "# Decisions\n\nNewest first. Search finds the older ones.\n",
    IN_PROGRESS: "# In progress\n\nWork on git branches that are not merged. None of it is settled.\n",
    FINDINGS: "# Findings\n\nWhat people and agents captured, newest first. A later one may replace an earlier one.\n",
    "facts": "# Facts\n",
    "dependencies": "",  # 0.2.0 began one. Its lines are still kept current, but none is added.
    "releases": "# Releases\n\nThe current version is that of the latest release. Git's tags say which that is.\n",
}

_BRANCH = "On branch "
_MOST_BRANCHES = 8
_ITEM = re.compile(r"(?m)^- (.+) \((\d{4}-\d\d-\d\d), ([0-9a-f]{7}|capture \d+)\)(?:\n|\Z)((?:  .*(?:\n|\Z))*)")
_DATE = re.compile(r"(?m) \(as of \d{4}-\d\d-\d\d(?:, in `[^`\n]+`)?\)$")
# Code that is fenced by something other than Markdown: HTML, Jekyll and Hugo tags, and a span over several lines.
_OTHER_FENCES = re.compile(
    r"(?is)<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)"
    r"|\{%-? *(highlight|raw|codeblock)\b.*?(?:\{%-? *end\2|\Z)"
    r"|\{\{[<%] *(highlight|code)\b.*?(?:\{\{[<%] */\3|\Z)"
    r"|(?m:^`{1,2}\n.*?^`{1,2}$)"
)
_SPANS = re.compile(r"`[^`\n]*`")


class ListSection(NamedTuple):
    """A section of a page, and how many items it holds."""

    page: str
    heading: str
    most: int


CHANGES = ListSection(RECENT, "Changes", 15)
UPKEEP = ListSection(RECENT, "Upkeep", 5)
DECIDED = ListSection(DECISIONS, "Decided", 30)
FOUND = ListSection(FINDINGS, "Found", 60)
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
        reason = re.sub(rf"^(?=#|{FENCE_MARK}|[-=]+$|{ITEM_MARK} )", r"\\", self.reason)
        subject = re.sub(rf"^(?={FENCE_MARK})", r"\\", self.subject)
        return f"- {subject} ({self.date}, {self.ref})\n" + (f"  {reason}\n" if reason else "")


class _ItemOnPage(NamedTuple):
    item: DatedItem
    start: int
    end: int


def filed(text: str, section: ListSection, item: DatedItem) -> str:
    """With the item in date order. The oldest leave a section that is full."""
    there = [placed for placed in _items(text) if placed.item.heading == section.heading]
    if len(there) == section.most and there[-1].item.date <= item.date:  # the usual case, without a second reading
        at = next(placed.start for placed in there if placed.item.date <= item.date)
        return text[:at] + item.text() + text[at : there[-1].start] + text[there[-1].end :]
    if there:
        at = next((placed.start for placed in there if placed.item.date <= item.date), there[-1].end)
        text = ended(text[:at]) + item.text() + text[at:]
    else:
        text = _with_first_item(text, section, item)
    if len(there) >= section.most:
        kept = [placed.item for placed in _items(text) if placed.item.heading == section.heading]
        text = withdrawn(text, lambda item: item in kept[section.most :])[0]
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


def older_findings(text: str) -> list[DatedItem]:
    """The older half of a full list. It moves to another page, so that none is lost and filing stays quick."""
    found = [placed.item for placed in _items(text) if placed.item.heading == FOUND.heading]
    return found[FOUND.most // 2 :] if len(found) >= FOUND.most else []


def is_a_list(name: str) -> bool:
    """Its items are dated quotations, and so are no place for a fact."""
    return name_key(name) in LISTS or re.fullmatch(rf"{FINDINGS}/\d{{4}}-\d\d-\d\d", name) is not None


def appended(text: str, block: str) -> str:
    """With a paragraph at the end of the body, above the ledger."""
    heading = ledger.history_heading(text)
    at = heading.start if heading else len(text)
    parts = (text[:at].rstrip("\n"), block, text[at:])
    return "\n".join(ended(part) for part in parts if part)


def _with_first_item(text: str, section: ListSection, item: DatedItem) -> str:
    found = headings(text)
    if own := next((heading for heading in found if heading.title == section.heading), None):
        return f"{ended(text[: own.end])}\n{item.text()}{text[own.end :]}"
    block = f"## {section.heading}\n\n{item.text()}"
    listed = {placed.item.heading for placed in _items(text)}
    below = next((heading for heading in found if heading.level == 2 and heading.title in listed), None)
    if below is None or section == UPKEEP:
        return appended(text, block)
    return f"{text[: below.start]}{block}\n{text[below.start :]}"


@lru_cache(maxsize=8)  # each capture of a fold looks at the same few pages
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
    return bool(_ITEM.search(text) or _DATE.search(text))


class FactLine(NamedTuple):
    """`start` and `end` are the line's, and `at` is where its value starts. `date` is " (as of …)" or empty."""

    topic: str
    value: str
    date: str
    start: int
    at: int
    end: int

    @property
    def place(self) -> str:
        """The file that the line speaks for, if it names one."""
        return self.date.partition("`")[2].removesuffix("`)")


def fact_lines(text: str) -> list[FactLine]:
    """Code and front matter state no facts."""
    heading = ledger.history_heading(text)
    body = _outside_code(text[: heading.start] if heading else text)
    found, start = [], 0
    for line in body.split("\n"):
        end = start + len(line) + 1
        if (":" in line or "：" in line) and text.startswith(line, start):
            fact = fact_in(line)
            value = _DATE.sub("", fact.value)
            if fact.key and value.count("`") % 2 == 0:  # or the whole line is a code span
                found.append(FactLine(fact.key, value, fact.value[len(value) :], start, start + fact.start, end))
        start = end
    return found


def lines_stating(text: str, topic: str) -> list[FactLine]:
    key = name_key(topic)
    return [line for line in fact_lines(text) if name_key(line.topic) == key] if key in name_key(text) else []


def with_value(text: str, line: FactLine, value: str, date: str) -> str:
    """With no `date`, the line gets none."""
    ending = _as_of(date, line.place) if date else "." if line.value.endswith(".") else ""
    return text[: line.at] + value + ending + text[line.at + len(line.value + line.date) :]


def without_line(text: str, line: FactLine) -> str:
    return text[: line.start] + text[line.end :]


def with_line(text: str, topic: str, value: str, date: str, place: str) -> str:
    """In alphabetical order among the page's list of facts."""
    new = f"- {topic}: {value}{_as_of(date, place)}\n"
    listed = [line for line in fact_lines(text) if text.startswith("- ", line.start)]
    if not listed:
        tags = next((heading.start for heading in headings(text) if heading.title == TAGS.heading), None)
        return appended(text, new) if tags is None else f"{text[:tags]}{new}\n{text[tags:]}"
    text = ended(text)
    at = next((line.start for line in listed if name_key(line.topic) > name_key(topic)), listed[-1].end)
    return text[:at] + new + text[at:]


def _as_of(date: str, place: str) -> str:
    return f" (as of {date}, in `{place}`)" if place else f" (as of {date})"


def _outside_code(text: str) -> str:
    """The page with its code blocks and front matter turned into spaces. Offsets stay true."""
    prose = prose_only(text)
    # A tag that is only mentioned, as in "wrap it in `<pre>`", opens nothing.
    searched = _SPANS.sub(lambda span: " " * len(span[0]) if len(span[0]) > 2 else span[0], prose)
    parts, done = [], 0
    for code in _OTHER_FENCES.finditer(searched):
        parts += [prose[done : code.start()], re.sub(r"[^\n]", " ", code[0])]
        done = code.end()
    return "".join(parts) + prose[done:]


def has_same_code(before: str, after: str) -> bool:
    return _code_of(before) == _code_of(after)


def _code_of(text: str) -> str:
    return "".join(own for own, shown in zip(text, _outside_code(text), strict=True) if own != shown)
