"""Every screen and dialog, and the keys that lead to it."""

import os
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from innernet_tui.backend.memory import Backend
from innernet_tui.sample import open_sample
from innernet_tui.ui.home.app import InnernetApp
from innernet_tui.ui.kit.config import Config
from screenshots.scenes import awkward, handbook, linked_folder, no_page, no_project, not_a_store, offline, read_only
from tests.ui.driver import Driver, drive

LOOKS = ("dark", "light", "no-color")


class Shot(NamedTuple):
    """The keys lead from the first screen to where `shows` is in view. A word after `=` is typed."""

    name: str
    keys: str
    shows: str
    scene: Callable[[], AbstractContextManager[Backend]] = open_sample


SHOTS = (
    Shot("welcome", "", "no project", no_project),
    Shot("new-project", "c", "Tagline", no_project),
    Shot("import", "i =/nowhere enter", "Cannot read", no_project),
    Shot("empty", "", "No page yet", no_page),
    Shot("empty-pages", "3", "No page yet", no_page),
    Shot("empty-captures", "6", "No captures yet", no_page),
    Shot("offline", "", "offline", offline),
    Shot("not-a-store", "", "Name a", not_a_store),
    Shot("read-only", "3 d y", "may only read", read_only),
    Shot("trunk", "", "Since you caught up"),
    Shot("inbox", "enter", "inbox"),
    Shot("inbox-author", "enter A", "Take back"),
    Shot("caught-up", "enter m", "Since then"),
    Shot("protect", "P", "Protect trunk"),
    Shot("project", "1", "Waiting for review"),
    Shot("branch", "j", "proposal ready"),
    Shot("branch-conflicts", "j j", "needs a person"),
    Shot("shelf", "G", "Put away"),
    Shot("parked", "]", "self-hosted"),
    Shot("merged", "] ]", "merged"),
    Shot("on-branch", "j space", "usage-pricing"),
    Shot("page", "3", "One service"),
    Shot("node", "3 G", '"type"'),
    Shot("page-filter", "3 / =run", "no-signal"),
    Shot("no-match", "3 / =zebra", "Nothing matches"),
    Shot("reading", "3 z / =route", "/route"),
    Shot("tree", "3 j enter", "refunds", handbook),
    Shot("rendered", "3 / =pric enter enter", "by the seat", handbook),
    Shot("source", "3 / =pric enter enter v", "**by the seat**", handbook),
    Shot("notes", "3 / =outa enter z", "Page the lead", handbook),
    Shot("link", "3 / =READ enter enter tab", "sales/pricing", handbook),
    Shot("outline", "3 / =pric enter enter o", "Plans", handbook),
    Shot("backlinks", "3 / =pric enter enter b", "README", handbook),
    Shot("linked-folder", "", "notes/ ↑1 ↓1", linked_folder),
    Shot("synced", "ctrl+s", "notes/ ✓", linked_folder),
    Shot("commit", "4 j j", "Supersede"),
    Shot("log-filter", "4 / =by:res", "trigger:"),
    Shot("log-error", "4 / =trigger:x", "No trigger"),
    Shot("page-log", "3 / =pric enter L j v", "as of"),
    Shot("as-of", "4 ctrl+d ctrl+d space", "as of"),
    Shot("compare", "4 j j j j D g", "changed"),
    Shot("handoff", "5 j", "Since then"),
    Shot("changes", "5 j enter", "Changes"),
    Shot("undo", "4 j u", "Later edits"),
    Shot("blame", "3 / =pric enter w j j", "We charge"),
    Shot("ledger", "3 / =pric enter t", "still on the page"),
    Shot("search-empty", "S", "Type to search"),
    Shot("search", "S =trial", "pricing"),
    Shot("context", "A =trial", "tokens"),
    Shot("captures", "6 j", "folded in"),
    Shot("folded", "F", "Folded"),
    Shot("help", "?", "Keys"),
    Shot("help-all", "? tab", "Keys · all"),
    Shot("help-marks", "? tab G", "Marks"),
    Shot("help-pages", "3 ?", "Supersede a fact"),
    Shot("help-review", "j j j enter ?", "Next page"),
    Shot("help-conflict", "j j enter ?", "Take trunk's side"),
    Shot("palette", "ctrl+p =hand", "Write a handoff"),
    Shot("fork", "f =first-route enter", "already"),
    Shot("fork-unnamed", "f enter", "Summary"),
    Shot("new-page", "3 c", "New page"),
    Shot("rename", "3 R", "Rename"),
    Shot("remove", "3 d", "y yes"),
    Shot("new-scope", "5 c", "Scope"),
    Shot("editor", "3 e", "ctrl+s"),
    Shot("supersede", "3 / =pric enter s", "supersede"),
    Shot("drafts", "3 e =x escape ctrl+r", "Drafts"),
    Shot("awkward-trunk", "", "Since then", awkward),
    Shot("awkward-branch", "j", "needs a person", awkward),
    Shot("awkward-page", "j space j j", "Launch", awkward),
    Shot("awkward-commit", "4 G k", "subject", awkward),
    Shot("awkward-blame", "3 j enter j w", "who wrote", awkward),
    Shot("awkward-search", "S =review", "Writing", awkward),
    Shot("review", "j enter l", "result"),
    Shot("review-undecided", "j j enter", "result"),
    Shot("review-editing", "j j enter e", "editing"),
    Shot("review-zoomed", "j j enter tab z", "result"),
    Shot("review-redline", "j j j enter", "onboarding"),
    Shot("review-thread", "j enter l l", "smallest fleets"),
    Shot("review-comment", "j j j enter C", "Comment on"),
    Shot("review-reply", "j enter l l r =Good.", "Reply"),
    Shot("review-long-comment", "j enter M" + " =Why space =by space =the space =stop? space" * 30, "Comment on"),
    Shot("review-threads", "j enter #", "Threads"),
    Shot("review-pages", "j enter c", "Changed pages"),
    Shot("merge", "j enter A m", "pricing"),
    Shot("merge-with-conflicts", "j enter m", "stays open"),
    Shot("merge-with-warning", "j m", "1 warning", handbook),
    Shot("warning", "j m W", "stale value", handbook),
    Shot("warning-typed", "j m W e", "30 days", handbook),
    Shot("warning-fixed", "j m W f", "No warnings are left", handbook),
    Shot("merge-only", "j enter m o space", "Land these"),
    Shot("merge-message", "j enter m e", "The merge commit"),
)


@asynccontextmanager
async def reached(shot: Shot, size: tuple[int, int], look: str = "dark") -> AsyncIterator[Driver]:
    """The running app, on the shot's screen."""
    with tempfile.TemporaryDirectory() as state, patch.dict(os.environ, XDG_STATE_HOME=state), shot.scene() as backend:
        os.environ.pop("NO_COLOR", None)
        if look == "no-color":
            os.environ["NO_COLOR"] = "1"
        async with drive(InnernetApp(backend, config=Config("light" if look == "light" else "dark")), size) as user:
            await user.idle()
            for word in shot.keys.split():
                if word.startswith("="):
                    await user.press(*word[1:])
                    await user.idle()
                else:
                    await user.do(word)
            await user.see(shot.shows)
            await user.idle()
            yield user


async def take(shot: Shot, size: tuple[int, int], look: str, path: Path) -> None:
    async with reached(shot, size, look) as user:
        user.save_png(path)
