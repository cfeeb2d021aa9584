"""The header shows a linked folder's state, and a key syncs it."""

from innernet_tui.folders.sync_folder import sync_folder
from innernet_tui.model.pages import Edit
from tests.folders.conftest import link_to, texts


async def test_the_key_syncs_and_asks_before_removing_a_lot(app, backend, tmp_path):
    backend.create_project("notes", edits=[Edit(f"page-{number}", f"{number}\n") for number in range(12)])
    memory, folder = backend.memory("notes"), tmp_path / "vault"
    sync_folder(backend, link_to(backend, folder))
    for number in range(11):
        (folder / f"page-{number}.md").unlink()
    memory.pages.save([Edit("new", "New.\n")])
    async with app(ready="notes ▸ trunk") as user:
        await user.see("vault/ ↑11 ↓1")
        await user.do("ctrl+s")
        await user.see("remove 11 of the 12")
        await user.do("y")
        await user.see("vault/ ✓")
    assert set(texts(memory)) == {file.stem for file in folder.iterdir()} == {"page-11", "new"}
