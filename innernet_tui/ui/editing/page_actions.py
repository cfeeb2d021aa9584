"""Creating, editing, renaming and removing the pages of one branch."""

from collections.abc import Callable
from functools import partial

from typing_extensions import override

from innernet_tui.errors import AlreadyExists, InnernetError, NotFound, Refused, StaleWrite
from innernet_tui.model.pages import ABSENT, TRUNK, Edit, Kind, Page, PageEntry, Ref, Saved
from innernet_tui.text.labels import short_hash
from innernet_tui.text.names import clean_page_name
from innernet_tui.text.pinned_pages import is_pinned, toggled
from innernet_tui.text.plurals import count
from innernet_tui.ui.editing.edit_session import EditSession
from innernet_tui.ui.editing.project_drafts import DraftSubject, EditedText, Writer
from innernet_tui.ui.kit.dialogs.dialog import Confirm, confirm
from innernet_tui.ui.kit.dialogs.prompt import Field, Prompt
from innernet_tui.ui.resolve.screen import ResolveScreen

_NEW_NODE = '{\n  "type": "concept",\n  "content": ""\n}\n'


class PageActions:
    """`written` gets the page that was saved, or None if there is none to go to."""

    def __init__(self, writer: Writer, branch: str | None, written: Callable[[Ref | None], None]) -> None:
        self._writer, self._branch, self._written = writer, branch, written
        self._owner, self._memory, self._chain = writer.screen, writer.memory, branch or TRUNK

    def _saved(self, saved: Saved | None) -> None:
        there = [page for page in saved.pages if page.version != ABSENT] if saved else []
        self._written(Ref(there[0].name, there[0].kind) if there else None)

    def write(self, ref: Ref, fresh: EditedText, *, outside: bool = False, line: int = 0) -> None:
        PageEditSession(self._writer, self._branch, ref, self._saved).start(fresh, outside=outside, line=line)

    def edit(self, page: Page | Callable[[], Page], *, outside: bool, line: int) -> None:
        """What is typed while the page is on its way is meant for its text, and never taken for commands."""
        app, calls = self._owner.base, self._owner.calls

        def begin(found: Page) -> None:
            if wanted := self._owner.is_active:
                edited = EditedText(found.content, found.content, found.version)
                self.write(Ref(found.name, found.kind), edited, outside=outside, line=line)
            app.release_keys(drop=outside or not wanted)

        def fail(error: InnernetError) -> None:
            app.release_keys(drop=True)
            calls.report(error)

        if isinstance(page, Page):
            begin(page)
        else:
            app.hold_keys(partial(calls.forget, self))
            calls.read(page, begin, slot=self, failed=fail)

    def create(self, kind: Kind) -> None:
        noun = "node" if kind == "node" else "page"

        def free(name: str) -> str:
            name = clean_page_name(name, f"{noun}'s name")
            try:
                taken = self._memory.pages.read(name, kind=kind, branch=self._branch)
            except NotFound:
                return name
            raise AlreadyExists(f"There is a {noun} {taken.name!r} on {self._chain}. Choose another name.")

        def named(name: str | None) -> None:
            if name:
                text = _NEW_NODE if kind == "node" else f"# {name.rpartition('/')[2]}\n\n"
                self.write(Ref(name, kind), EditedText(text, text, ABSENT), line=2)

        field = Field("Id" if kind == "node" else "Name", placeholder="" if kind == "node" else "team/roadmap")
        self._owner.app.push_screen(Prompt(f"New {noun} on {self._chain}", field, write=free), named)

    def rename(self, entry: PageEntry) -> None:
        rename = partial(
            self._memory.pages.rename, entry.name, kind=entry.kind, branch=self._branch, base=entry.version
        )
        note = "Its log, its open branches and the links to it follow it."
        form = Prompt(f"Rename on {self._chain}", Field("Name", entry.name), note=note, write=rename)
        self._owner.app.push_screen(form, self._saved)

    def rename_folder(self, folder: str) -> None:
        """`folder` ends in a slash, which tells it from a page of that name."""

        def moved(saved: Saved | None) -> None:
            self._saved(saved)
            if saved and saved.commit:
                self._owner.app.notify(f"Moved {count(len(saved.pages), 'page')}.")

        rename = partial(self._memory.pages.rename, folder, branch=self._branch)
        note = "Every page in it moves, with its log and the links to it."
        field = Field("Folder", folder.removesuffix("/"))
        self._owner.app.push_screen(Prompt(f"Rename on {self._chain}", field, note=note, write=rename), moved)

    def remove(self, entry: PageEntry) -> None:
        save = partial(
            self._memory.pages.save, [Edit(entry.name, None, entry.kind, entry.version)], branch=self._branch
        )

        def removed(saved: Saved) -> None:
            self._saved(saved)
            self._owner.app.notify(f"Removed {entry.name}.")

        question = f"Remove {entry.name} from {self._chain}? An undo in the log brings it back."
        confirm(self._owner.app, "Remove", question, partial(self._owner.calls.write, save, removed))

    def toggle_pinned(self, name: str) -> None:
        def save() -> tuple[Saved, str]:
            page = self._memory.pages.read(name, branch=self._branch)
            message = f"{'Unpinned' if is_pinned(page.content) else 'Pinned'} {name}"
            edit = Edit(name, toggled(page.content), base=page.version)
            return self._memory.pages.save([edit], branch=self._branch, message=message), message

        def done(answer: tuple[Saved, str]) -> None:
            saved, message = answer
            if branch := saved.branch or self._branch:
                message += f" on {branch}. It counts once that is merged"
            self._owner.app.notify(f"{message}.")
            self._saved(saved)  # afterwards, as this may warn that the page does not fit

        self._owner.calls.write(save, done)

    def supersede(self, entry: PageEntry, line: int) -> None:
        from innernet_tui.ui.editing.fact import FactScreen

        self._owner.app.push_screen(FactScreen(self._memory, self._branch, entry.name, line), self._saved)


class PageEditSession(EditSession[Saved]):
    """It names the version that it started from, so it never overwrites another's edit."""

    def __init__(self, writer: Writer, branch: str | None, ref: Ref, done: Callable[[Saved | None], None]) -> None:
        super().__init__(writer, DraftSubject(ref.kind, ref.name, branch), done)
        self._ref = ref
        self._branch = branch  # where it is saved. The draft stays with the branch that it was started on.

    @property
    @override
    def steps(self) -> tuple[str, ...]:
        doing = "new" if self.edited.base == ABSENT else "edit"
        return self.memory.slug, self._branch or TRUNK, self._ref.name, doing

    @override
    def store(self, edited: EditedText) -> Saved:
        return self.memory.pages.save(
            [Edit(self._ref.name, edited.text, self._ref.kind, edited.base)], branch=self._branch
        )

    @override
    def saved(self, answer: Saved) -> None:
        super().saved(answer)
        where = f"{self._ref.name} on {self._branch or TRUNK}"
        self.app.notify(f"Saved {where}, as {short_hash(answer.commit)}." if answer.commit else "Nothing changed.")

    @override
    def refused(self, error: InnernetError) -> None:
        if isinstance(error, Refused) and self._branch:
            question = f"{error} Save your edit on trunk instead?"
            self.app.push_screen(Confirm("The branch is closed", question), self._save_on_trunk)
        elif not isinstance(error, StaleWrite):
            super().refused(error)
        elif current := error.pages[0].current:
            self._resolve(current)
        else:
            question = f"{self._ref.name} was removed or renamed while you were editing it. Save yours all the same?"
            self.app.push_screen(Confirm("The page is gone", question), self._save_anew)

    def _resolve(self, current: Page) -> None:
        resolver = ResolveScreen(
            self._ref.name,
            "" if self.edited.base == ABSENT else self.edited.original,
            current.content,
            self.edited.text,
            kind=self._ref.kind,
            names=(self._branch or TRUNK, "yours"),
            draft=self.project_drafts.draft(self.subject, "resolve"),
        )
        self.app.push_screen(resolver, partial(self._save_over, current.content, current.version))
        self.app.notify(
            f"{self._ref.name} changed while you were editing it. Nothing is saved yet.", severity="warning"
        )

    def _save_on_trunk(self, yes: bool | None) -> None:
        self._branch = None if yes else self._branch
        self._save_over(self.edited.original, self.edited.base, self.edited.text if yes else None)

    def _save_anew(self, yes: bool | None) -> None:
        self._save_over("", ABSENT, self.edited.text if yes else None)

    def _save_over(self, original: str, base: str, text: str | None) -> None:
        if text is None:
            self.saving = False
            self.show()
        else:
            self.edited = EditedText(text, original, base)
            self.keep(text)
            self.save()
