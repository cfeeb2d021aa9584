"""The memories that pictures are taken of. Each is a context manager that gives a backend."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

from innernet_tui.backend.memory import Backend
from innernet_tui.engine import open_engine
from innernet_tui.errors import Forbidden
from innernet_tui.folders.links import FolderLink
from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit
from innernet_tui.sample import PROJECT, open_sample
from tests.ui.home.network import Network

_DEEP = "handbook/engineering/incident-response/after-the-incident/writing-a-blameless-review"
_AWKWARD = {
    _DEEP: f"# Writing a review\n\nSay what happened, and never who. https://example.com{'/long' * 20}\n",
    "設計/料金プランの考え方と今後の見直しについて": f"# 料金\n\n{'試用期間は十四日です。' * 12}\n",
    "🚀 launch [b]plan": "# Launch 🚀\n\nShip\tit, cafe\u0301, \x1b[31mred\n",
}
_HANDBOOK = {
    "README": "# Handbook\n\nStart with [pricing](sales/pricing.md#trial), or the [old rota](rota.md).\n",
    "sales/pricing": (
        "---\nowner: sales\n---\n\n# Pricing\n\nWe charge **by the seat**. See [[refunds]].\n\n## Plans\n\n"
        "| plan | a seat |\n|---|--:|\n| Team | $12 |\n| Fleet | $9 |\n\n## Trial\n\nThe trial lasts 14 days.\n\n"
        "> Ask before you extend one.\n\n- [x] Tell support\n- [ ] Run `billing sync`\n"
    ),
    "sales/refunds": "# Refunds\n\nWe refund the unused part of a [plan](pricing.md#plans).\n",
    "support/runbooks/outage": (
        '# Outage\n\nPost a status first.\n\n!!! warning "Before a restart"\n\n    **Never** skip the backup.\n\n'
        ":::tip\nRead the last review.\n:::\n\n> [!CAUTION]\n> A restore drops what came after it.\n\n"
        "<table>\n<tr><th>Level<th>First<th>Then\n<tr><td rowspan=2>Major<td>Page the lead<td>Post<br>Call\n"
        "<tr><td colspan=2>Write a review within a week\n<tr><td>Minor<td><td>Post\n</table>\n"
    ),
}


@contextmanager
def no_project() -> Iterator[Backend]:
    actor = Actor("continuous-integration-agent", "tui")
    with TemporaryDirectory() as folder, closing(open_engine(Path(folder) / "memory.db", actor)) as backend:
        yield backend


@contextmanager
def no_page() -> Iterator[Backend]:
    with no_project() as backend:
        backend.create_project("atlas")
        yield backend


@contextmanager
def awkward() -> Iterator[Backend]:
    """Long names, wide characters, emoji and control characters, in a linked repo."""
    with no_project() as backend:
        memory = backend.memory(backend.create_project("customer-facing-documentation-and-handbooks").slug)
        memory.pages.save([Edit(*page) for page in _AWKWARD.items()], message="最初のページ 🎉 and a long subject " * 3)
        memory.handoffs.write("# 引き継ぎ 🌙\n\nThe **review** is half done.", scope="platform-reliability-team")
        for branch in ("料金の見直し", "rewrite-the-incident-process-after-the-second-outage"):
            memory.branches.fork(branch, summary="Shorter steps, so that whoever is woken can follow them. " * 3)
            edits = [Edit(name, text.replace("\n\n", "\n\nDraft. ", 1)) for name, text in _AWKWARD.items()]
            memory.pages.save(edits, branch=branch)
        memory.pages.save([Edit(_DEEP, _AWKWARD[_DEEP].replace("Say", "Tell"))])
        note = NewCapture("Cache the fork point of every page", sha="9f3c2e1a" * 5, branch="feature/fork-points")
        memory.captures.add([note], fold=False)
        yield backend


@contextmanager
def handbook() -> Iterator[Backend]:
    """Pages in folders that link to each other, and a branch that states a value which trunk has replaced."""
    with no_project() as backend:
        memory = backend.memory(backend.create_project("handbook").slug)
        memory.pages.save([Edit(*page) for page in _HANDBOOK.items()])
        memory.branches.fork("faq", summary="Answer what customers ask most")
        memory.pages.save([Edit("support/faq", "# FAQ\n\nThe trial lasts 14 days, and is free.\n")], branch="faq")
        memory.pages.save([Edit("sales/pricing", _HANDBOOK["sales/pricing"].replace("14 days", "30 days"))])
        yield backend


@contextmanager
def linked_folder() -> Iterator[Backend]:
    """The handbook and its folder, each with an edit that the other lacks."""
    with handbook() as backend:
        folder = Path(backend.location).with_name("notes")
        sync_folder(backend, FolderLink(str(folder), backend.location, False, False, "handbook", None, False))
        (folder / "rota.md").write_text("# Rota\n")
        backend.memory("handbook").pages.save([Edit("support/hours", "# Hours\n")])
        yield backend


@contextmanager
def offline() -> Iterator[Any]:
    with open_sample() as backend:
        network = Network(backend)
        network.down = True
        yield network.backend


@contextmanager
def read_only() -> Iterator[Backend]:
    """Stands in for a server on which one is a viewer."""
    refusal = Forbidden("A viewer of atlas may only read. Ask its owner for more.")
    with open_sample() as backend, patch.object(type(backend.memory(PROJECT).pages), "save", side_effect=refusal):
        yield backend


@contextmanager
def not_a_store() -> Iterator[Backend]:
    with no_project() as backend:
        Path(backend.location).write_text("Some other program's file.")
        yield backend
