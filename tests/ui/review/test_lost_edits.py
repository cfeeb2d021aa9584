"""The merge preview, where a removal stands against an edit."""

from tests.contract.support import diverge, resolve


async def test_the_preview_names_the_edit_that_the_merge_loses(review, memory):
    diverge(memory, {"a": "Kept a month.\n"}, {"a": "Kept a [b]year.\n"}, {"a": None})
    resolve(memory, "a", "branch")
    async with review((80, 24)) as user:
        await user.do("m")
        await user.see("Removing a loses an edit:", '"a month." → "a [b]year."')
