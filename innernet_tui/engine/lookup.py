"""From the names that people give to what the store holds, or to a message with the nearest names."""

from dataclasses import replace

from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.store import chains, commits, contents, git_history, guides
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.pending_view import PendingView
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, kind_of, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound, Refused
from innernet_tui.model.pages import GUIDE, TRUNK, Kind, Page
from innernet_tui.text.labels import short_hash
from innernet_tui.text.names import name_key

_MOST_NAMED = 8
_SHORTEST_PREFIX = 4
_LONGEST_HASH = 64  # git's, in a repository that uses SHA-256


def noun(kind: Kind) -> str:
    return "node" if kind == "node" else "page"


def chain_named(tx: Tx, name: str | None) -> Chain:
    if name is None or (key := name_key(name)) == TRUNK:
        return tx.trunk
    chain = chains.named(tx, key)
    if chain is None:
        known = (chain.name for chain in chains.every(tx))
        raise NotFound.among("branch", name, known, "`innernet-tui branch list --all` lists them.")
    return chain


def branch_named(tx: Tx, name: str) -> Chain:
    chain = chain_named(tx, name)
    if not chain.fork:
        raise InvalidInput("Trunk is not a branch. Name one from `innernet-tui branch list`.")
    return chain


def writable(chain: Chain) -> Chain:
    if chain.status == "parked":
        raise Refused(f"The branch {chain.name!r} is parked. Revive it first.")
    if chain.status == "merged":
        raise Refused(f"The branch {chain.name!r} is already merged. Fork a new one.")
    return chain


def commit_named(tx: Tx, name: str) -> CommitRow:
    """For a git commit that holds several of the memory's, the last of them."""
    return commits_named(tx, name)[-1]


def commits_named(tx: Tx, name: str) -> list[CommitRow]:
    """The commit with this hash, or else those of one chain that the git commit with it holds, oldest first."""
    found = _commits_named(tx, name)
    if not found:
        raise NotFound(f"No commit {name[:60]!r}. Give four or more digits of a hash from `innernet-tui log`.")
    return found


def view_after(tx: Tx, commit: CommitRow) -> View:
    return View(tx, chain_named(tx, commit.branch), commit.serial)


def view_of(tx: Tx, branch: str | None, at: str | None = None) -> View:
    chain = chain_named(tx, branch)
    return View(tx, chain) if at is None else view_after(tx, commit_named(tx, at))


def searched(tx: Tx) -> View:
    """The pages that the search index answers for."""
    if tx.overlay.branch is None:
        return View(tx, tx.trunk)
    return PendingView(tx, chain_named(tx, tx.overlay.branch), tx.overlay.pages)


def searched_in(tx: Tx, slot: str) -> View:
    """The chain that one of those pages comes from, and so has its past."""
    return view_of(tx, tx.overlay.branch if slot in tx.overlay.pages else None)


def point_named(tx: Tx, name: str) -> View:
    """Trunk, a branch or a commit, in that order."""
    found = commits_at_point(tx, name)
    return view_after(tx, found[-1]) if found else view_of(tx, name)


def commits_at_point(tx: Tx, name: str) -> list[CommitRow]:
    """As `commits_named`, but empty if the name is a chain's, or nothing's."""
    return [] if chains.named(tx, name_key(name)) else _commits_named(tx, name)


def several_commits(name: str, held: list[CommitRow]) -> InvalidInput:
    hashes = ", ".join(short_hash(commit.hash.hex()) for commit in held[-_MOST_NAMED:])
    more = " and older ones" if len(held) > _MOST_NAMED else ""
    return InvalidInput(f"git's commit {name} holds {len(held):,} commits of the memory: {hashes}{more}. Name one.")


def state_named(view: View, name: str, kind: Kind) -> State:
    state = view.get(slot_of(name, kind))
    if state is None:
        raise missing_page(view, name, kind)
    return state


def lineage_named(view: View, name: str, kind: Kind) -> int:
    """The identity of the page that has, or last had, this name."""
    lineage = view.last_lineage(slot_of(name, kind))
    if lineage is None:
        raise missing_page(view, name, kind)
    return lineage


def missing_page(view: View, name: str, kind: Kind) -> NotFound:
    if guide := guides.named(view.tx, name) or guides.at_path(view.tx, name):
        return NotFound(guides.why_read_only(guide))
    if name.startswith(GUIDE):
        followed = (state.name for state in guides.every(view.tx))
        return NotFound.among("guide", name[:200], followed, "`innernet-tui search` finds them.")
    lineage = view.last_lineage(slot_of(name, kind))
    if lineage and (renamed := view.find(lineage)):
        return NotFound(f"No {noun(kind)} {name!r}. It was renamed to {renamed.name!r}.")
    if lineage:
        return NotFound(f"No {noun(kind)} {name!r}. It was removed; `innernet-tui log --page` shows when.")
    other: Kind = "dimension" if kind == "node" else "node"
    if view.get(slot_of(name, other)):
        return NotFound(f"No {noun(kind)} {name!r}, but there is a {noun(other)} of that name. `--node` means a node.")
    known = (state.name for state in view.listed(slot_of("", kind)))
    return NotFound.among(noun(kind), name[:200], known, "`innernet-tui pages` lists them.")


def page_of(tx: Tx, state: State) -> Page:
    return Page(state.name, contents.read(tx, state.version), state.version, kind_of(state.slot))


def labelled_page(view: View, state: State) -> Page:
    return replace(page_of(view.tx, state), **Labels(view.tx).of_page(view, state))


def page_or_none(tx: Tx, state: State | None) -> Page | None:
    return page_of(tx, state) if state else None


def _commits_named(tx: Tx, name: str) -> list[CommitRow]:
    prefix = name.strip().lower()
    if not _SHORTEST_PREFIX <= len(prefix) <= _LONGEST_HASH or prefix.strip("0123456789abcdef"):
        return []
    own = commits.starting_with(tx, prefix)
    if len(own) > 1:
        raise InvalidInput(f"More than one commit starts with {name}. Give more digits.")
    if own:
        return own

    links = git_history.starting_with(tx, prefix)
    if len({link.sha for link in links}) > 1:
        raise InvalidInput(f"More than one of git's commits starts with {name}. Give more digits.")
    held = commits.with_serials(tx, sorted({link.serial for link in links}))
    # A part of it that clashed is on a branch.
    on_trunk = [commit for commit in held if commit.branch == TRUNK]
    return on_trunk or [commit for commit in held if commit.branch == held[-1].branch]
