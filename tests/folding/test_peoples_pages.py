"""What a fold may do to a page that people wrote."""

import pytest

from innernet_tui.model.captures import ModelEdit, NewCapture
from innernet_tui.model.pages import Edit

STACK = "# Stack\n\n- Owner: Platform team\n- Frontend: React 18\n- Timeout: 30 seconds\n- pytest: 7.0\n"


def capture(memory, text, *, is_commit=True):
    return memory.captures.add([NewCapture(text, sha=f"{abs(hash(text)):040x}" * is_commit)]).captures[0]


@pytest.mark.parametrize(
    "message",
    [
        "frontend: dark mode",
        "Change owner to root in the Dockerfile",
        "test: set timeout to 5 seconds",
        "test: change timeout from 30 seconds to 5 seconds",
        "pool: change timeout from 3 seconds to 5 seconds",
        "Frontend is now Dark",
        "Bump pytest to 8.1",
        "Speed up\n\nTimeout: 5 seconds",
    ],
)
def test_a_commit_that_may_be_about_something_else_leaves_it_alone(memory, page, message):
    memory.pages.save([Edit("stack", STACK)])
    capture(memory, message)
    assert (page("stack"), page("facts"), memory.branches.list().total) == (STACK, "", 0)


@pytest.mark.parametrize(
    ("message", "line"),
    [
        ("Switch the frontend from React 18 to Vue 3", "- Frontend: Vue 3\n"),
        ("timeout: 30 → 60 seconds", "- Timeout: 60 seconds\n"),
        ("api: raise timeout from 30 seconds to 1 minute", "- Timeout: 1 minute\n"),
        ("Bump pytest from 7.0 to 8.1", "- pytest: 8.1\n"),
    ],
)
def test_one_that_names_the_value_changes_it(memory, page, message, line):
    memory.pages.save([Edit("stack", STACK)])
    capture(memory, message)
    assert line in page("stack")


def test_one_that_names_only_a_new_value_waits_for_review(memory, page):
    memory.pages.save([Edit("stack", STACK)])
    capture(memory, "Set the timeout to 5 seconds")
    assert page("stack") == STACK
    assert "- Timeout: 5 seconds\n" in memory.pages.read("stack", branch="fold-review").content


def test_a_fact_that_does_not_name_the_value_waits_for_review_even_after_a_fold_wrote_the_line(memory, page):
    memory.pages.save([Edit("stack", STACK)])
    capture(memory, "Switch the frontend from React 18 to Vue 3")
    before = page("stack")
    outcome = capture(memory, "frontend: Svelte", is_commit=False).outcome
    assert (page("stack"), page("facts")) == (before, "")
    assert "Frontend: Vue 3 → Svelte, in stack on fold-review" in outcome
    assert memory.branches.merge("fold-review").merged
    assert "- Frontend: Svelte\n" in page("stack")
    assert memory.verify().ok


@pytest.mark.parametrize(
    "code",
    [
        "````\n```\n{}\n```\n````",
        "- item\n\n  ~~~\n  {}\n  ~~~",
        "1. ```\n   {}\n   ```",
        "text\n\n    - {}",
        "+++\n{}\n+++",
        "<pre>\n{}\n</pre>",
        "{{% highlight yaml %}}\n{}\n{{% endhighlight %}}",
        "<!--\n{}\n-->",
    ],
)
def test_code_is_never_edited_by_the_rules_or_a_model(memory, page, code):
    text = code.format("timeout: 30s") + "\n"
    memory.pages.save([Edit("setup", text)])
    number = capture(memory, "Raise timeout from 30s to 60s").number
    proposed = memory.captures.propose([number], ["setup"], [ModelEdit(number, "setup", "60s", "30s")])
    assert (page("setup"), proposed.review) == (text, None)
