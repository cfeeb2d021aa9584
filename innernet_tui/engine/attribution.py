"""The one rule for what a reader is told about a text: who really sent it, and whether a person has reviewed it.

A text is unreviewed if it waits on a branch, or if an agent or a contributor sent it. The label travels with the text,
in the fields of `Attributed`, so every interface gives the same one:

    a person's handoff, or a page on trunk         no label
    an agent's handoff                             agent codex (unreviewed)
    a contributor's capture of Robin's commit      contributor bot (unreviewed)
    a page that waits                              agent codex (unreviewed, on the branch from-codex)
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

from innernet_tui.engine.store import access, chains, senders
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.commits import CommitRow
from innernet_tui.engine.store.fork_points import look
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HandoffRecord, State
from innernet_tui.engine.store.senders import HANDOFFS, SENDERS, Writer
from innernet_tui.engine.store.views import View
from innernet_tui.model.actors import Sender
from innernet_tui.model.attribution import Label
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.names import name_key

if TYPE_CHECKING:  # every read of a page loads this file
    from innernet_tui.engine.store.threads import CommentRow
    from innernet_tui.model.captures import RepoLine

_MOST_NAMED = 3


class Labels:
    """One transaction's labels. What it looks up for one text serves the next."""

    def __init__(self, tx: Tx) -> None:
        self._tx = tx
        self._contributors: dict[str, bool] = {}
        self._branches: dict[str, Chain | None] = {}

    def of_writer(self, writer: Writer) -> Label:
        kind = self._kind(writer)
        return Label(sender=f"{kind} {writer.author} (unreviewed)", unreviewed=True) if kind else Label()

    def of_handoff(self, handoff: HandoffRecord) -> Label:
        return self._beside_the_log(handoff.author, HANDOFFS, handoff.number)

    def of_comment(self, comment: CommentRow) -> Label:
        return self._beside_the_log(comment.author, comment.thread, comment.number)

    def of_commit(self, commit: CommitRow) -> Label:
        """For its message. Whoever merged its branch has reviewed that."""
        writer = senders.commit_writer(commit.author, commit.trigger, commit.details)
        if commit.branch == TRUNK:
            return self.of_writer(writer)
        if commit.branch not in self._branches:
            self._branches[commit.branch] = chains.named(self._tx, commit.branch)
        branch = self._branches[commit.branch]
        if not writer.kind:  # it may be a contributor's, from before that was recorded
            writer = writer._replace(kind=self._kind_on_a_server(writer.author))
        if branch is None or branch.status == "merged":
            return Label(sender=_named(writer)) if writer.kind else Label()
        return _waiting(branch, [writer]) if writer.is_fold else self.of_writer(writer)  # a fold quotes its captures

    def of_branch(self, branch: Chain | None, lineage: int | None = None) -> Label:
        """For all that its changes say, or one page's."""
        return _waiting(branch, senders.branch_writers(self._tx, branch, lineage)) if branch else Label()

    def of_page(self, view: View, state: State) -> Label:
        """A page that the branch left alone has no writers there, and so no label."""
        branch = view.branch_of(state.slot)
        if branch is None or look(state) == look(View(self._tx, self._tx.trunk).get(state.slot)):
            return Label()
        return self.of_branch(branch, state.lineage)

    def repo_line(self) -> RepoLine | None:
        """Its subject is a capture's."""
        from innernet_tui.engine.store import captures

        line = captures.repo_line(self._tx)
        known = line and captures.known_as(self._tx, "", line.sha)
        if not (line and known):
            return line
        (kept,) = captures.numbered(self._tx, [known.number])
        return replace(line, **self.of_writer(Writer(kept.author, kept.details.get("sender", ""))))

    def unreviewed_handoffs(self, after: int = 0) -> list[int]:
        """The numbers of the later ones, newest first."""
        written = senders.handoff_writers(self._tx, after)
        return [number for number, writer in written if self._kind(writer)]

    def last_trusted_handoff(self) -> int | None:
        """The number of the newest that is not unreviewed."""
        return max(set(range(1, self._tx.handoffs + 1)).difference(self.unreviewed_handoffs()), default=None)

    def _beside_the_log(self, author: str, thread: int, number: int) -> Label:
        rows = SENDERS.rows(self._tx, thread=thread, number=number)
        return self.of_writer(Writer(author, rows[0].kind if rows else None))

    def _kind(self, writer: Writer) -> Sender:
        """Where none was recorded, only the name tells."""
        if writer.kind is not None:
            return writer.kind
        return self._kind_on_a_server(writer.author) or ("agent" if writer.author in self._agents else "")

    @cached_property
    def _agents(self) -> set[str]:
        return senders.agent_names(self._tx)

    def _kind_on_a_server(self, author: str) -> Sender:
        """From a name such as "ana via codex", and ana's role today."""
        user, _, client = author.partition(" via ")
        if user not in self._contributors:
            member = access.member(self._tx, name_key(user))
            self._contributors[user] = member is not None and member.role == "contributor"
        if self._contributors[user]:
            return "contributor"
        return "agent" if client and not user.endswith(",") else ""  # "Robin, via dana" is Robin's git commit


def _waiting(branch: Chain, writers: Iterable[Writer]) -> Label:
    if branch.status == "merged":  # an agent's text may have been dropped before the merge
        writers = [writer for writer in writers if writer.kind or writer.is_fold]
    names = list(dict.fromkeys(map(_named, writers)))
    if not names:
        return Label()
    who = ", ".join(names[:_MOST_NAMED]) + (" and others" if len(names) > _MOST_NAMED else "")
    return Label(sender=f"{who} (unreviewed, on the branch {branch.name})", unreviewed=True)


def _named(writer: Writer) -> str:
    """A fold runs under the name of whoever set it off, but they did not write it."""
    if writer.is_fold and not writer.kind:
        return "a fold of captures"
    return f"{writer.kind} {writer.author}" if writer.kind else writer.author
