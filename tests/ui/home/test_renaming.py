"""Renaming a folder from its row."""

from tests.contract.support import save, texts


async def test_a_folders_row_moves_its_pages_and_not_the_page_of_its_name(app, memory):
    save(memory, {"ops": "Page.\n", "ops/a": "A.\n", "ops/b": "B.\n", "taken/b": "First.\n"})
    async with app() as user:
        await user.do("3", "j", "R", "ctrl+u", *"taken", "enter")
        await user.see("There is already a page 'taken/b'")
        await user.do("ctrl+u", *"infra", "enter")
        await user.see("Moved 2 pages.")
    assert list(texts(memory)) == ["infra/a", "infra/b", "ops", "taken/b"]
