"""Making git commits in a worktree of our own, with the user's hooks and signing. Their files are never touched."""

import shutil
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple

from innernet_tui.errors import InnernetError, Refused
from innernet_tui.folders.asking_git import Git, users_environment
from innernet_tui.folders.file_text import saved_like
from innernet_tui.model.git import TrunkCommit
from innernet_tui.text.names import name_key, slugify
from innernet_tui.text.truncate import one_line

_COMMIT_SECONDS = 120
_WAYS_TO_PROMPT = ("GPG_TTY", "DISPLAY", "WAYLAND_DISPLAY", "SSH_ASKPASS")
_UNLOCK_THE_KEY = "No passphrase can be asked for here. Unlock the key with `ssh-add` or in gpg-agent, and sync again."


class FileVersion(NamedTuple):
    path: str
    text: str


class NewCommit(NamedTuple):
    """`files` are by path, with None for one that goes."""

    about: TrunkCommit
    files: dict[str, FileVersion | None]


class TemporaryTree:
    """`place` is for this folder alone, so what a killed run left there is cleared by the next."""

    def __init__(self, git: Git, prefix: str, place: Path) -> None:
        self._users, self._prefix, self._place, self._git = git, prefix, place, Git(place)

    def commit(self, start: str, commits: Sequence[NewCommit], me: str) -> list[str]:
        """Return their shas. No branch moves. `me` is the user's name in the memory."""
        # A relative hooks path may name a folder that git ignores, which a new worktree lacks.
        hooks = self._users.folder / self._users.run("rev-parse", "--git-path", "hooks").rstrip("\n")
        user = self._users.ask("var", "GIT_COMMITTER_IDENT").rpartition(">")[0]
        if not user:
            raise Refused("git does not know who you are. Set user.name and user.email with `git config`.")
        self._remove()
        try:
            self._users.run("worktree", "add", "--force", "--detach", "--no-checkout", str(self._place), start)
            self._git.run("read-tree", "--reset", "-u", "HEAD")
            shas = []
            for commit in commits:
                self._stage(commit.files)
                self._commit(commit.about, hooks, f"{user}>", me)
                shas.append(self._git.commit_named("HEAD"))
            return shas
        finally:
            self._remove()

    def _remove(self) -> None:
        if self._place.exists():
            self._users.ask("worktree", "remove", "--force", "--force", str(self._place))
            shutil.rmtree(self._place, ignore_errors=True)

    def _stage(self, files: dict[str, FileVersion | None]) -> None:
        """Through the index, so that git itself writes the files, and follows no link out of the tree."""
        entries, written = [], []
        staged = self._git.run("ls-files", "-z", "--stage").split("\0")[:-1]
        known = {path: about.split() for about, _, path in (entry.partition("\t") for entry in staged)}
        for path, file in files.items():
            path = self._prefix + path
            mode, blob, _ = known.get(path, ("100644", "", ""))
            if not mode.startswith("100"):
                raise Refused(f"In git, {path} is no regular file. Rename its page.")
            if file is None:
                entries.append(f"0 {blob}\t{path}\0" if blob else "")
                with suppress(OSError):
                    (self._place / path).unlink() if blob else None
                continue
            data = file.text.encode()
            with suppress(ValueError, InnernetError):  # then git's file is not text, and has no form to keep
                if blob:
                    data = saved_like(
                        self._git.run("cat-file", "blob", blob).encode(errors="surrogateescape"), file.text
                    )
            blob = self._git.run("hash-object", "-w", "--stdin", text=data.decode(errors="surrogateescape")).strip()
            entries.append(f"{mode} {blob}\t{path}\0")
            written.append(f"{path}\0")
        self._git.run("update-index", "-z", "--index-info", text="".join(entries))
        self._git.run("checkout-index", "-f", "-u", "-z", "--stdin", text="".join(written))

    def _commit(self, about: TrunkCommit, hooks: Path, user: str, me: str) -> None:
        def identity(name: str) -> str:
            if name_key(name) in (name_key(me), name_key(user.partition(" <")[0])):
                return user
            plain = name.replace("<", "").replace(">", "")
            return f"{plain} <{slugify(name) or 'agent'}@innernet.invalid>"

        author, *others = map(identity, about.authors)
        trailers = [f"Co-authored-by: {other}" for other in others]
        if about.reviewer:
            trailers.append(f"Reviewed-by: {identity(about.reviewer)}")
        message = "\n\n".join([about.message, "\n".join(trailers)])
        date = [f"--date=@{about.created_at // 1000} +0000"] if about.created_at else []
        options = ["--quiet", "--allow-empty", "--cleanup=whitespace", "--file=-", f"--author={author}", *date]

        # With no terminal and no display, a key that needs its passphrase fails, and takes over nobody's screen.
        variables = {name: value for name, value in users_environment().items() if name not in _WAYS_TO_PROMPT}
        with TemporaryFile() as said:
            try:
                status = subprocess.run(
                    ["git", "-c", f"core.hooksPath={hooks}", "commit", *options],
                    input=message.encode(),
                    cwd=self._place,
                    env=variables | {"INNERNET_OWN_COMMIT": "1"},
                    stdout=said,
                    stderr=said,
                    start_new_session=True,
                    timeout=_COMMIT_SECONDS,
                    check=False,
                ).returncode
            except subprocess.TimeoutExpired:
                raise Refused(f"`git commit` took over {_COMMIT_SECONDS} seconds. Does signing wait for you?") from None
            said.seek(0)
            if status:
                cause = one_line(said.read().decode(errors="replace").strip()[-300:], 300)
                if "passphrase" in cause.lower() or "gpg failed to sign" in cause:
                    cause = f"{cause.rstrip('.')}. {_UNLOCK_THE_KEY}"
                raise Refused(f"`git commit` failed: {cause or 'a hook refused it'}")
