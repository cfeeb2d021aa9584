"""A new page's name that is more likely a slip for the name of a page that exists."""

import re
from collections.abc import Sequence

from innernet_tui.backend.memory import Memory
from innernet_tui.backend.paging import batches
from innernet_tui.errors import InvalidInput
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.model.pages import ABSENT
from innernet_tui.text.names import name_key
from innernet_tui.text.refs import parse_ref, without_version

_SEPARATORS = re.compile(r"[\s_\-\u2010-\u2015]+")


def refuse_slips(memory: Memory, new_names: Sequence[str], branch: str | None) -> None:
    """Each of "Tech Stack", "tech-stack.md" and "tech-stack#web" would start a second page beside "tech-stack"."""
    if not new_names:
        return
    meanings = {_squeezed(meant): name for name in new_names for meant in (name, _without_ref_parts(name))}
    # The store narrows the list by a text that a name contains, and only single letters survive any spacing.
    letter = next(iter(meanings))[-1:]
    contains = letter if all(letter in meant for meant in meanings) else ""
    listed = batches(
        lambda cursor: memory.pages.list(
            branch=branch, kind="dimension", contains=contains, cursor=cursor, limit=LIST_ROWS
        )
    )
    for page in (page for batch in listed for page in batch.pages):
        name = meanings.get(_squeezed(page.name))
        if name:
            raise InvalidInput(
                f"{name!r} would be a new page beside {page.name!r}, so nothing was written. To change that page, use "
                f"innernet_edit, or read it with innernet_get_dimension and save all of it as {page.name!r}. If you do "
                f"mean a new page, give it {ABSENT!r} in `versions`."
            )


def _squeezed(name: str) -> str:
    return _SEPARATORS.sub("", name_key(name))


def _without_ref_parts(name: str) -> str:
    """A name may end in "#", as "c#" does."""
    bare = re.sub(r"(?i)\.md$", "", parse_ref(without_version(name)).name)
    return name if bare in ("", name.removesuffix("#")) else bare
