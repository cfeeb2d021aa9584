"""Which files must be written, moved or removed to match the memory. It changes nothing.

Only a file that is untouched, and so holds nothing that the memory lacks, is ever replaced or removed.
"""

import os
from collections.abc import Collection, Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from innernet_tui.folders.filenames import identity, page_at, path_like
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import WorkingFolder
from innernet_tui.model.folders import ListedPage
from innernet_tui.model.pages import Ref


class Delivery(NamedTuple):
    """`page` goes to `path`. `old_path` is its file until now, if it has one."""

    path: str
    page: ListedPage
    old_path: str | None


@dataclass(slots=True)
class Incoming:
    """`left` are files with text of their own that the memory would have changed. `blocked` are places unfit to write.

    `matching` are the files that need nothing. `ignored` are the paths of pages that the folder does not take.
    """

    deliveries: list[Delivery] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    left: list[str] = field(default_factory=list)
    blocked: list[Skipped] = field(default_factory=list)
    matching: dict[str, ListedPage] = field(default_factory=dict)
    ignored: set[str] = field(default_factory=set)

    def without(self, paths: Collection[str]) -> "Incoming":
        """The plan, with these files left as they are."""
        deliveries = [one for one in self.deliveries if one.path not in paths and one.old_path not in paths]
        removals = [path for path in self.removals if path not in paths]
        return replace(self, deliveries=deliveries, removals=removals, left=[*self.left, *sorted(paths)])


def incoming(work: WorkingFolder, pages: Sequence[ListedPage]) -> Incoming:
    plan, files = Incoming(), work.record.files
    homes = _homes(work, pages)
    housed = set(homes.values())
    wanted = []
    for page in pages:
        path = homes.get(page.page)
        if path is None:
            wanted.append(Delivery(path_like(Ref(page.name, page.kind), page.path), page, None))
        elif (page.name, page.version, page.version) == (
            files[path].base.name,
            files[path].base.version,
            files[path].version,
        ):
            plan.matching[path] = page
        elif not _is_untouched(work, path):
            plan.left.append(path)
        elif page.name == files[path].base.name or work.listing.covers(path):
            wanted.append(Delivery(path, page, path))
        else:
            wanted.append(Delivery(path_like(Ref(page.name, page.kind), path), page, path))

    plan.ignored = work.listing.ignored_among(delivery.path for delivery in wanted)
    for delivery in wanted:
        if delivery.path in plan.ignored and delivery.old_path:
            housed.remove(delivery.old_path)  # its page has left the part of the memory that the folder takes
    wanted = [delivery for delivery in wanted if delivery.path not in plan.ignored]

    lacking = {files[path].base.page for path in plan.left}
    for path in files.keys() - housed:
        if path in work.listing.files:  # one that is passed over is no longer ours to remove
            # A page's second file stays until the first can be given its text.
            may_go = _is_untouched(work, path) and files[path].base.page not in lacking
            (plan.removals if may_go else plan.left).append(path)
    leaving = {*plan.removals, *(one.old_path for one in wanted if one.old_path and one.old_path != one.path)}
    _place(work, plan, wanted, leaving)
    targets = {delivery.path for delivery in plan.deliveries}
    plan.removals = sorted(path for path in plan.removals if path not in targets)
    plan.left = sorted(path for path in set(plan.left) - work.listing.aliases if not work.listing.covers(path))
    return plan


def _homes(work: WorkingFolder, pages: Sequence[ListedPage]) -> dict[int, str]:
    """By lineage, the file of each page that has one. A file follows its page, or else keeps its name."""
    names = {page.page: page.name for page in pages}
    ignored = work.listing.ignored_among(work.record.files)
    homes: dict[int, str] = {}
    orphans = {}
    for path, (base, *_) in work.record.files.items():
        if path in ignored:
            continue
        if base.page not in names:
            orphans[identity(Ref(base.name, page_at(path).kind))] = path
        elif base.page not in homes or base.name == names[base.page]:
            homes[base.page] = path
    for page in pages if orphans else ():
        if page.page not in homes and (orphan := orphans.get(identity(Ref(page.name, page.kind)))):
            homes[page.page] = orphan
    return homes


def _is_untouched(work: WorkingFolder, path: str) -> bool:
    if path in work.texts or path in work.record.waiting:
        return False
    if path in work.listing.files:
        return True
    if (work.folder / path).is_symlink():  # one that was passed over is neither replaced nor written through
        return False
    return not _obstacle(work.folder, path) and work.version_now(path) == work.record.files[path].version


def _place(work: WorkingFolder, plan: Incoming, wanted: list[Delivery], leaving: Container[str]) -> None:
    """A page goes to a new path only if no file that stays has that name, in any letter case or extension."""
    is_any_new = any(delivery.path != delivery.old_path for delivery in wanted)
    present = (*work.listing.files, *(skipped.path for skipped in work.refused)) if is_any_new else ()
    staying = {identity(page_at(path)): path for path in present if path not in leaving}
    aliases = {identity(page_at(path)) for path in work.listing.aliases}
    for delivery in wanted:
        path = delivery.path
        if aliases and path != delivery.old_path and identity(page_at(path)) in aliases:
            continue
        if obstacle := _obstacle(work.folder, path):
            plan.blocked.append(obstacle)
        elif path == delivery.old_path:
            plan.deliveries.append(delivery)
        elif other := staying.get(identity(page_at(path))):
            plan.left.append(other)
        elif not (work.listing.covers(path) and os.path.lexists(work.folder / path)):
            plan.deliveries.append(delivery)


def _obstacle(folder: Path, path: str) -> Skipped | None:
    """Nothing is written through a link, and so nothing outside the folder."""
    place = os.path.realpath(folder)
    inside, (*parents, filename) = place, path.split("/")
    for depth, part in enumerate(parents, 1):
        place, shown = os.path.join(place, part), "/".join(parents[:depth])  # noqa: PTH118
        if not os.path.lexists(place):
            return None
        if os.path.normcase(os.path.realpath(place)) != os.path.normcase(place):
            return Skipped(path, f"{shown} is a link, and none is followed. Move it.")
        if not os.path.isdir(place):  # noqa: PTH112
            return Skipped(path, f"{shown} is a file where a folder must go. Move it.")
    file = Path(place, filename)
    if file.is_symlink() and not Path(os.path.realpath(file)).is_relative_to(inside):
        return Skipped(path, f"{path} is a link that leaves the folder. Move it.")
    if os.path.lexists(file) and not file.is_file():
        return Skipped(path, f"{path} is not a regular file. Move it.")
    return None
