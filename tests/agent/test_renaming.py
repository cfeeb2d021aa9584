"""An agent's renames."""

from tests.agent.client import in_process
from tests.contract.support import save, texts


async def test_a_held_agent_renames_a_folder_and_a_page(backend, atlas):
    save(atlas, {"ops/a": "A.\n", "ops/b": "B.\n", "index": "[a](ops/a.md)\n"})
    atlas.branches.protect()
    async with in_process(backend) as agent:
        moved = await agent("rename", dimension_name="ops/", new_name="infra")
        assert moved["next_step"].startswith("Moved 2 pages, and rewrote links on 1 other.")
        assert "already" in (await agent.refused("rename", dimension_name="infra/a", new_name="infra/b"))["message"]
        await agent("rename", dimension_name="infra/a", new_name="first")
    assert "ops/a" in texts(atlas)
    atlas.branches.merge(moved["branch"])
    assert {"first": "A.\n", "infra/b": "B.\n", "index": "[a](first.md)\n"}.items() <= texts(atlas).items()
