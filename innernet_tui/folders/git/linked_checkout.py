"""A sync or an import of a folder that is a git checkout: the four rules of `docs/git.md`, in their order."""

from collections.abc import Collection
from dataclasses import replace

from innernet_tui.errors import Forbidden, InnernetError, InvalidInput, Moved, Refused, Unavailable
from innernet_tui.folders.file_text import read_text
from innernet_tui.folders.filenames import identity, page_at
from innernet_tui.folders.git.following import Follower, Standing
from innernet_tui.folders.git.pages import GitPages
from innernet_tui.folders.git.withholding import why_withheld, writes_of
from innernet_tui.folders.git.work_tree import ON_A_DETACHED_HEAD, Explanation, WorkTree
from innernet_tui.folders.incoming import Incoming
from innernet_tui.folders.reports import GitStatus, changes_of
from innernet_tui.folders.scan import Skipped
from innernet_tui.folders.working_folder import Progress, WorkingFolder
from innernet_tui.model.folders import FileOutcome, ListedPage, SentFile
from innernet_tui.model.pages import TRUNK, Ref


class LinkedCheckout:
    """`paused` says why the files do not count now. `named` is a git branch that the user has just named."""

    def __init__(
        self,
        work: WorkingFolder,
        tree: WorkTree,
        *,
        named: str | None = None,
        commit_to: str | None = None,
        hidden: bool = False,
        personal: bool = False,
    ) -> None:
        self._work, self.tree, self._commit_to = work, tree, commit_to
        self.starts_afresh = named is not None  # if it turns out to be behind
        self._record, repository = work.record.git, tree.repository
        branch = work.branch or TRUNK
        follower = self.follower = Follower(repository, tree.prefix, "pages", branch, work.memory.folders, self._record)

        followed = named or follower.followed_branch()
        if branch == TRUNK:
            followed = followed or repository.main_branch() or repository.branch or "main"
            follower.choose(followed, repository.published_ref(followed))
        else:
            followed = followed or repository.branch or "main"
            follower.choose(followed, f"refs/heads/{followed}")
        if named and not follower.tip:
            raise InvalidInput(f"git has no branch {followed!r} here. Fetch it, or name another with --git-branch.")
        if commit_to and (branch != TRUNK or commit_to == followed):
            raise InvalidInput(
                f"--commit-to needs a folder that is linked to trunk, and a branch other than {followed}."
            )
        if commit_to and repository.git.ask("check-ref-format", "--branch", commit_to) != commit_to:
            raise InvalidInput(f"{commit_to!r} cannot be the name of a git branch. Choose another, such as `memory`.")

        self.pages = GitPages(work, follower.history, hidden=hidden, personal=personal)
        self.paused = tree.why_paused(followed, follower.tip)
        self.standing: Standing = "level"
        self._explanation: Explanation | None = None
        self._missing: set[str] = set()
        self._made = 0
        self._withheld: dict[str, str] = {}
        self._leave_out_sparse()

    def close(self) -> None:
        self.pages.close()

    def to_send_again(self) -> Collection[str]:
        self._explanation = Explanation(self.follower, self.pages, self._record, self._commit_to)
        # Reading forgets a missing file whose page has another. The memory must still hear that its edits are gone.
        self._missing = set(self._work.missing())
        paths = self._explanation.to_send_again
        return paths if self._record.base else {*paths, *self._work.listing.files}

    def changes(self) -> list[SentFile]:
        """The files to send, each with what git says of it."""
        work, explanation = self._work, self._explanation
        assert explanation is not None
        absent = {
            path for path in explanation.to_send_again - work.listing.files.keys() if not work.listing.covers(path)
        }
        return explanation.explained(work.changes(sorted(absent | self._missing)))

    def take(
        self,
        listed: Collection[ListedPage],
        own: list[SentFile],
        progress: Progress | None,
        *,
        message: str = "",
        with_past: bool = False,
    ) -> None:
        """Rule 1. `listed` are the memory's pages."""
        work, follower = self._work, self.follower
        if not follower.tip:
            self.standing = "behind"
            return
        if follower.source is None:
            try:
                self._begin(listed, message, with_past)
            except Moved:
                raise Unavailable("Another clone is linking this repository just now. Run this again.") from None
        elif self.starts_afresh and follower.standing() == "behind":
            follower.start_afresh(work.sender, self.pages)
        if follower.source:
            # The memory needs to know only that these are now as git has them, or gone. So their texts stay here.
            as_published = [file for file in own if file.base and file.git and file.git.is_as_published]
            own = [file if file.content is None else replace(file, content="") for file in as_published]
            self.standing = follower.catch_up(work.sender, self.pages, own, progress)
        if follower.source and with_past:
            follower.bring_the_past(work.sender, self.pages, progress)

    def look(self) -> None:
        """What `take` would find. It writes nothing."""
        if self.follower.source:
            self.standing = self.follower.standing()

    def judge_as_a_checkout(self) -> None:
        """Until the memory follows the branch, as for a viewer who links first, the files are a plain folder's."""
        if self.follower.source and self.follower.source.tip:
            self._work.source = self.follower.source.id

    def own_among(self, files: list[SentFile]) -> list[SentFile]:
        """While the memory does not follow git, a file that is as git has it would pass for the user's edit."""
        if self._work.source:
            return files
        return [file for file in files if not (file.git and file.git.is_as_published)]

    def note_sending(self) -> None:
        if self._explanation and self._work.source and self._explanation.note_new_stashes():
            self._work.save()

    def note_sent(self) -> None:
        if self._explanation and self._work.source:
            self._explanation.note()

    @property
    def receives(self) -> bool:
        source = self.follower.source
        if source is None and self.follower.is_forbidden:
            return False
        return not (self.paused or self.standing == "behind" or self._commit_to or (source and source.committers))

    def has_moved(self) -> bool:
        """Whether git has been at work since it was asked."""
        repository = self.tree.repository
        return repository.stamp() != repository.stamp_when_read or (repository.git_directory / "index.lock").exists()

    def withheld(self, plan: Incoming) -> set[str]:
        """Rule 3: the paths of the plan that would get in git's way."""
        work = self._work
        stashed = self._explanation.stashes if self._explanation else {}
        self._withheld = why_withheld(work, work.source, writes_of(work, plan), stashed)
        return set(self._withheld)

    def say_who_commits(self, *, stops_all: bool = False) -> None:
        """Stopping stops every link, as a deleted clone cannot say so itself. The others begin again as they sync."""
        work, source = self._work, self.follower.source
        if source is None or not source.tip:
            return
        is_known_to = work.record.id in source.committers
        is_to_stop = not self._commit_to and (is_known_to or (stops_all and bool(source.committers)))
        if is_to_stop or (self._commit_to and not is_known_to):
            work.save()  # the memory is about to know this folder by its id
            work.memory.folders.set_committing(replace(work.sender, source=source.id), on=not is_to_stop)
            self.follower.reload()

    def commit(self, *, retries: bool) -> None:
        """Rule 4. Without `retries`, a commit that failed is not tried again until the memory or git has changed."""
        work, follower, record, name = self._work, self.follower, self._record, self._commit_to
        if name is None or follower.source is None or self.standing != "level":
            return
        sender = replace(work.sender, source=follower.source.id)
        from innernet_tui.folders.git.committing import Committer
        from innernet_tui.folders.git.temporary_tree import TemporaryTree

        refs, ref = follower.repository.refs, f"refs/heads/{name}"
        state = f"{work.memory.revision()} {follower.tip} {ref}"
        if record.committed == f"{state} {refs.get(ref, '')}" and not (record.problem and retries):
            return
        tree = TemporaryTree(follower.repository.git, self.tree.prefix, work.record_path.with_name("worktree"))
        try:
            head, self._made = Committer(follower, self.pages, work.memory.folders, sender, name).commit(tree)
        except Unavailable:
            raise
        except InnernetError as error:
            record.problem = str(error)
        else:
            record.problem = ""
            if head:
                refs[ref] = head
        record.committed = f"{state} {refs.get(ref, '')}"

    def status(self, *, is_done: bool) -> GitStatus:
        follower, name = self.follower, self._commit_to
        outcomes, source = list(follower.outcomes.values()), follower.source
        # Those that clashed in an earlier sync, and were not tried again in this one.
        earlier = [path for path in source.clashes if path not in follower.outcomes] if source else []
        outcomes += [FileOutcome(path, *page_at(path), "waits", why="it clashes with the page") for path in earlier]
        commits = follower.commits
        if not is_done and follower.source and self.standing in ("ahead", "rewritten"):
            new = follower.history.commits([follower.tip, f"^{follower.source.tip}"])
            commits = sum(bool(commit.changes) and len(commit.parents) < 2 for commit in new)
        head = follower.repository.refs.get(f"refs/heads/{name}") if name else None
        unmerged = self._count_unmerged(name, head) if name and head and follower.tip else 0
        return GitStatus(
            branch=follower.git_branch,
            commits=commits,
            taken=changes_of(outcomes, "added", "modified", "merged", "removed"),
            conflicts=changes_of(outcomes, "waits"),
            refused=tuple(Skipped(one.path, one.why) for one in outcomes if one.result == "refused"),
            waits_on=follower.waits_on,
            commit_to=name,
            made=self._made,
            unmerged=unmerged,
            push=self._how_to_publish(name, head) if name and head and unmerged else None,
            problem=(name and self._record.problem) or None,
            is_waiting_for_git=bool(name or (source and source.committers)),
            withheld=tuple(Skipped(path, why) for path, why in sorted(self._withheld.items())),
            in_the_way=self._in_the_way(head if unmerged else None),
            resumes=self.tree.what_ends_the_pause(follower.git_branch, follower.tip) if self.paused else None,
        )

    def why_behind(self) -> str | None:
        follower = self.follower
        if self.standing == "behind" and follower.source:
            return follower.why_behind()
        if follower.is_forbidden and not (follower.source and follower.source.tip == follower.tip):
            return f"the memory lacks commits of {follower.git_branch}, which come in when an editor or an owner syncs."
        return None

    def _begin(self, listed: Collection[ListedPage], message: str, with_past: bool) -> None:
        follower, sender = self.follower, self._work.sender
        try:
            if start := self._where_the_memory_is():
                follower.begin(sender, self.pages, start, "adopt", message=message)
                return
            in_git = {identity(page_at(path)) for path in self.tree.tracked} if with_past else set()
            is_new_to_it = in_git.isdisjoint(identity(Ref(page.name, page.kind)) for page in listed)
            start = "" if with_past and is_new_to_it else follower.tip
            follower.begin(sender, self.pages, start, "present", message=message)
        except Forbidden:
            follower.is_forbidden = True

    def _where_the_memory_is(self) -> str:
        """A commit that the memory's pages have taken account of, though they have not followed this branch before."""
        work, follower = self._work, self.follower
        git = follower.repository.git
        has_sent = work.record.has_synced or work.record.number > work.record.met
        if has_sent and work.record.files and not self._record.source:
            # It was sent as a plain folder. To start too early is harmless: what trunk has held is not added again.
            synced_at = int(work.record_path.stat().st_mtime) - 1
            for name in (f"refs/heads/{follower.git_branch}@{{{synced_at} +0000}}", "HEAD"):
                then = git.commit_named(name)
                if then and (start := git.ask("merge-base", then, follower.tip)):
                    return start
        if start := follower.tip_of_an_old_import():
            return start
        trunks = follower.source_of(TRUNK) if work.branch not in (None, TRUNK) else None
        return git.ask("merge-base", trunks.tip, follower.tip) if trunks else ""

    def _leave_out_sparse(self) -> None:
        """A file that a sparse checkout leaves out is not removed, and nothing is written where its folder would be."""
        listing, folder = self._work.listing, self._work.folder
        for path in self.tree.sparse - listing.files.keys():
            parent = path.rpartition("/")[0]
            while parent and not listing.covers(parent) and not (folder / parent).exists():
                path, parent = parent, parent.rpartition("/")[0]
            listing.unseen.add(path)

    def _count_unmerged(self, name: str, head: str) -> int:
        """The commits that there is a reason to push. Those merged into the user's own branch go with that."""
        follower, repository = self.follower, self.follower.repository
        git = repository.git
        merged = [follower.tip, repository.refs.get(f"refs/heads/{follower.git_branch}", follower.tip)]
        commits = git.shas([head], merged, -1)
        if len(commits) < 2:
            return len(commits)
        # A change and its undo come to nothing, unless the change has been pushed and the undo has to follow it.
        pushed = repository.refs.get(f"refs/remotes/{repository.remote_of(follower.git_branch)}/{name}")
        cut = git.ask("merge-base", head, *merged)
        if cut and pushed not in commits and not git.run("diff-tree", "--name-only", cut, head):
            return 0
        return len(commits)

    def _in_the_way(self, committed: str | None) -> tuple[str, ...]:
        """The files with received text that a pull may change. `committed` is the head of the link's git branch."""
        work, follower, repository = self._work, self.follower, self.tree.repository
        if self.paused or not repository.head:
            return ()
        received = {
            path
            for path, entry in work.record.files.items()
            if path in work.listing.files and (entry.before or path not in self.tree.tracked)
        }
        if received and self.standing != "behind":  # a clone that is behind cannot tell what it is going to get
            coming: set[str] = set()
            for commit in {follower.tip, committed or ""} - {"", repository.head}:
                if start := repository.git.ask("merge-base", repository.head, commit):
                    coming.update(change.path for change in follower.history.changes(start, commit, renames=False))
            received &= coming

        def is_uncommitted(path: str) -> bool:
            try:
                text = read_text(work.folder, path, page_at(path).kind).text
            except InvalidInput:
                return False
            return text != self.pages.text_at(repository.head, path)

        return tuple(sorted(filter(is_uncommitted, received)))

    def _how_to_publish(self, name: str, head: str) -> str:
        from shlex import join

        repository = self.follower.repository
        remote = repository.remote_of(self.follower.git_branch)
        if not remote:
            return join(["git", "merge", name])
        pushed = repository.refs.get(f"refs/remotes/{remote}/{name}")
        is_cut_afresh = pushed is not None and not repository.is_ancestor(pushed, of=head)
        if not is_cut_afresh:
            return join(["git", "push", remote, name])
        # Hosts delete a branch that is merged, and a lease on a branch that is gone is refused.
        return (
            f"{join(['git', 'remote', 'prune', remote])} && {join(['git', 'push', '--force-with-lease', remote, name])}"
        )


def checkout_to_import(
    work: WorkingFolder, tree: WorkTree, *, with_past: bool, hidden: bool, personal: bool
) -> LinkedCheckout | None:
    """None if the files are to be imported as a plain folder's. So it is in CI, where HEAD is detached or shallow."""
    repository = tree.repository
    checkout = LinkedCheckout(work, tree, hidden=hidden, personal=personal)
    follower = checkout.follower
    if not (follower.followed_branch() or with_past or work.record.has_synced):
        return None
    if not repository.branch and checkout.paused == ON_A_DETACHED_HEAD:
        if not with_past:
            return None
        follower.choose(follower.git_branch, "HEAD")
    elif checkout.paused:
        if repository.under_way() or tree.unmerged:
            raise Refused(f"In {work.folder}, {checkout.paused}. Finish or abort that, and run this again.")
        raise Refused(
            f"{work.folder} is {checkout.paused}, and {work.branch or TRUNK} follows git's {follower.git_branch}. "
            "Switch to that, or start a branch of the memory with `branch new`, and import with --branch."
        )

    if follower.source is None and not (with_past or work.record.has_synced):
        return None
    if follower.source and follower.standing() == "behind":
        if not with_past:
            return None if repository.is_shallow else checkout
        if not (repository.is_shallow and follower.is_newer()):
            raise Refused(
                f"{work.folder} is at an older commit than the memory, or cannot tell: {follower.why_behind()}"
            )
        checkout.starts_afresh = True
    return checkout
