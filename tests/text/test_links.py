from posixpath import basename

import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.links.anchors import Anchors
from innernet_tui.text.links.resolve import link_terms, page_terms, resolve
from innernet_tui.text.links.rewrite import Move, retargeted
from innernet_tui.text.markdown.links import links


class Names:
    def __init__(self, *names):
        self.names = {name.lower(): Ref(name) for name in names}

    def exact(self, ref):
        return self.names.get(ref.name.lower()) if ref.kind == "dimension" else None

    def with_last_part(self, part):
        return [ref for name, ref in self.names.items() if basename(name) == part]

    def has_folder(self, path):
        return any(name.startswith(path + "/") for name in self.names)


PAGES = ("README", "team/a", "team/b", "ops/README", "site/index", "x/My Note", "x/twin", "y/twin", "v1.2 notes")


@pytest.mark.parametrize(
    ("written", "leads_to"),
    [
        *[(f"[x]({target})", "team/b") for target in ("b.md", "./B", "b.html?x#y", "/team/b.md", "../b/", "team/b.md")],
        *[(f"[x]({target})", "ops/README") for target in ("../ops", "../ops/", "/ops/#readme", "../ops/README.md")],
        *[(f"[[{target}]]", "x/My Note") for target in ("my note", "My Note.md", "x/My Note#A|b", "../x/my note")],
        ("[x](My%20Note.md)", "x/My Note"),
        ("[x](..)", "README"),
        ("[x](/site/)", "site/index"),
        ("[[#Top]]", "team/a"),
        ("![[v1.2 notes]]", "v1.2 notes"),
        ("[[twin]]", "ambiguous"),
        ("[[Note]]", "missing"),
        ("[x](./twin.md)", "missing"),
        *[(written, "file") for written in ("![[p.png]]", "[x](../../up.md)", "[x](../x)", "[x](/LICENSE)")],
        *[(f"[x]({target})", "outside") for target in ("https://a.b/b.md", "mailto:a@b", "//a.b", "{{root}}/b.md")],
    ],
)
def test_where_a_link_leads(written, leads_to):
    (link,) = links(written)
    found = resolve(link.style, link.target, Ref("team/a"), Names(*PAGES))
    assert (found.page.name if found.page else found.status) == leads_to
    if found.page and leads_to != "team/a":
        assert link_terms(link.style, link.target, "team/a") & page_terms(leads_to)


@pytest.mark.parametrize(
    ("written", "old", "new", "target"),
    [
        ("[x](../ops/#a)", "ops/README", "run/books/README", "../run/books/#a"),
        ("[x](../ops)", "ops/README", "ops/start", "../ops/start.md"),
        ("[x](b.html)", "team/b", "c (old)", "../c%20%28old%29.html"),
        ("[x](./b)", "team/b", "team/sub/b", "./sub/b"),
        ("[x](b.md)", "team/b", "team/B", "B.md"),
        ("[x](b.md)", "team/b", "archive/b", "../archive/b.md"),
        ("[[b]]", "team/b", "archive/b", "b"),
        ("[[team/b.md#^q]]", "team/b", "archive/c", "archive/c.md#^q"),
        ("[x](My%20Note.md)", "x/My Note", "x/Our Note", "Our%20Note.md"),
    ],
)
def test_a_link_is_rewritten_in_its_own_style(written, old, new, target):
    (link,) = links(written)
    source, after = Ref("team/a"), Names(*(new if name == old else name for name in PAGES))
    was = resolve(link.style, link.target, source, Names(*PAGES))
    assert retargeted(written, link, was, Move(source, source), Ref(new), after) == target


def test_anchors_are_githubs_and_obsidians():
    anchors = Anchors('# A & B\n## `x_y` [z](u)\n## Same\n## Same\n<a name="Old"></a>\ntext ^q1\n```\n# No\n```\n')
    assert [anchors.line_of(name) for name in ("a--b", "x_y-z", "same-1", "old", "readme")] == [0, 1, 3, 4, 0]
    assert [anchors.line_of(name, is_wiki=True) for name in ("A & B", "A & B#Same", "^q1")] == [0, 2, 5]
    assert [anchors.line_of(name) for name in ("a-b", "no", "same-2")] == [None] * 3
