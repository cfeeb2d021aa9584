"""Memories with a branch named `idea` to review."""

from innernet_tui.model.pages import Edit


def save(memory, pages, branch=None, kind="dimension"):
    memory.pages.save([Edit(name, text, kind) for name, text in pages.items()], branch=branch)


def diverge(memory, base, trunk, branch, kind="dimension"):
    """Each is a dict of pages; None removes one."""
    save(memory, base, kind=kind)
    memory.branches.fork("idea")
    if branch:
        save(memory, branch, "idea", kind)
    if trunk:
        save(memory, trunk, kind=kind)


def text(memory, name, branch=None, kind="dimension"):
    return memory.pages.read(name, branch=branch, kind=kind).content


def names(memory):
    return [page.name for page in memory.pages.list().pages]


def conflicts(memory):
    return [change.name for change in memory.branches.diff("idea").conflicts]


# Enough text to make two conflicts two choices.
APART = "".join(f"Term {number} of the plan holds for every seat that is sold.\n" for number in range(5))


def plan(price="$12", owner="sales"):
    return f"# Plan\n\n- price: {price}\n\n{APART}\n## People\n\n- owner: {owner}\n"


def contested(memory):
    """One page, with two choices that need a person."""
    diverge(memory, {"plan": plan()}, {"plan": plan("$15", "finance")}, {"plan": plan("$9", "product")})


def numbered(count, **changed):
    return "".join(changed.get(f"n{number}", f"Line number {number}.") + "\n" for number in range(count))
