import pytest

from innernet_tui.model.pages import Ref
from innernet_tui.text.links.addresses import declared_paths, page_terms
from innernet_tui.text.links.anchors import Anchors
from innernet_tui.text.links.resolve import KnownPage, link_terms, resolve
from innernet_tui.text.links.rewrite import Move, retargeted
from innernet_tui.text.markdown.links import links

TEXTS = {
    "docs/02-faq/LateFees": "---\nid: late-fees\nmenu:\n  url: /nested\n---\n",
    "journals/2027_03_22": "",
    "about": "+++\naliases = [\"/old/who.html\", '/team-page']\n+++\n",
    "x/Single sign-on": "---\naliases:\n  - SSO # short\n  - 'Ann''s login'\n---\n",
    "pages/Rota": "type:: list\nalias:: Pager, [[On call]]\n\nalias:: Late\n",
}


def declared(name):
    return declared_paths(name, "---\npermalink: /team/b/\n---\n" if name == "kept" else TEXTS.get(name, ""))


class Names:
    def __init__(self, *names):
        self.names = {name.lower(): Ref(name) for name in names}

    def exact(self, ref):
        return self.names.get(ref.name.lower()) if ref.kind == "dimension" else None

    def with_term(self, term):
        known = [KnownPage(ref, declared(ref.name)) for ref in self.names.values()]
        return [page for page in known if term in page_terms(page.ref.name, page.declared)]

    def has_folder(self, path):
        return any(name.startswith(path + "/") for name in self.names)


PAGES = ("README", "team/a", "team/b", "ops/README", "site/index", "x/My Note", "x/twin", "y/twin", "v1.2 notes")
PAGES += (
    *TEXTS,
    "docs/01-guide/02-install",
    "src/manual/cache.html",
    "src/manual/index.html",
    "team/03-c",
    "pages/a___b",
)
PAGES += ("_posts/2027-03-01-launch", "zh/team/only", "en/team/only", "C", "2026 Review", "docs/api/api", "far/ops/run")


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
        *[(f"[x]({target})", "team/b") for target in ("b.mdx", "/handbook/team/b", "/repo/team/b.md", "[[b]]")],
        *[(f"[x]({target})", "docs/01-guide/02-install") for target in ("/guide/install", "/v2/docs/guide/install/")],
        *[(f"[x]({target})", "docs/02-faq/LateFees") for target in ("/faq/late-fees", "../late-fees")],
        *[(f"[x]({target})", "src/manual/cache.html") for target in ("/manual/cache", "/manual/cache.html")],
        *[(f"[x]({target})", "about") for target in ("/old/who.html", "/team-page/")],
        *[(f"[[{target}]]", "x/Single sign-on") for target in ("sso", "Ann's login", "Single sign on")],
        *[(f"[[{target}]]", "pages/Rota") for target in ("Pager", "On call")],
        ("[x](/manual/)", "src/manual/index.html"),
        ("[x](./c)", "team/03-c"),
        ("[x](/blog/2027/03/01/launch.html)", "_posts/2027-03-01-launch"),
        ("[x](/team/only)", "en/team/only"),
        ("[x](/docs/api)", "docs/api/api"),
        ("[[a/b]]", "pages/a___b"),
        ("[[Mar 22nd, 2027]]", "journals/2027_03_22"),
        *[(f"[[{target}]]", "missing") for target in ("C++", "Review", "Late")],
        *[(f"[x]({target})", "missing") for target in ("/team/no", "only.md", "/ops/about", "./run")],
        *[
            (f"[x]({target})", "file")
            for target in ("/nested", "/run", "/api2/A", "../.github/a.md", ".gitignore", "LICENSE-CODE")
        ],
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
        assert link_terms(link.style, link.target, "team/a") & page_terms(leads_to, declared(leads_to))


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
        ("[x](b.mdx)", "team/b", "team/$d", "%24d.mdx"),
        (
            "[x](/v2/docs/guide/install/)",
            "docs/01-guide/02-install",
            "docs/start/03-set up",
            "/v2/docs/start/set%20up/",
        ),
        ("[x](/guide/install)", "docs/01-guide/02-install", "docs/01-guide/05-install", "/guide/install"),
        ("[x](/manual/cache.html)", "src/manual/cache.html", "src/ops/store.html", "/ops/store.html"),
        ("[x](/site2/team/b)", "team/b", "ops/d", "/site2/ops/d"),
        ("[x](/x/my-note)", "x/My Note", "x/Our Note", "/x/our-note"),
        ("[x](/team/b)", "team/b", "kept", "/team/b"),
        ("[x](b.md)", "team/b", "kept", "../kept.md"),
        ("[[My Note]]", "x/My Note", "x/my-note", "my-note"),
        ("[x](/ops/run)", "far/ops/run", "near/ops/run", "/ops/run"),
        ("[x](/ops/run)", "far/ops/run", "far/old/ops/run", "/old/ops/run"),
        ("[x](./c)", "team/03-c", "team/03-d", "./d"),
        ("[x](./c)", "team/03-c", "ops/03-c", "../ops/03-c.md"),
        ("[[a/b]]", "pages/a___b", "pages/a___c", "a/c"),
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
    assert [anchors.line_of(name) for name in ("A & B", "A & B#Same", "^q1")] == [0, 2, 5]
    assert [anchors.line_of(name) for name in ("ab", "no", "same-2", "sa-me")] == [None] * 4


@pytest.mark.parametrize(
    ("page", "anchors"),
    [
        ("## A & B", "a-b a-and-b"),
        ("## Café", "cafe café"),
        ("## server.open()", "serveropen server-open"),
        ("## Dup\n## Dup", "dup_1 dup-1"),
        ("## 1. Ann's plan", "_1-ann-s-plan 1-anns-plan anns-plan"),
        ("## 安装\n## 配置", "_1 _2 配置"),
        ("## :tada: Done", "done tada-done"),
        ("## A {/* #x */}\n## B { .wide #y }\n## C \\{#z}\n## D [#w]\nText\n{: id='v'}", "x y z w v a b c"),
        ("---\ntitle: The plan\n---\n<h2>In <b>HTML</b></h2>\n\n![[a.png]]^q3", "the-plan in-html ^q3"),
    ],
)
def test_anchors_are_any_generators(page, anchors):
    assert [anchor for anchor in anchors.split() if Anchors(page).line_of(anchor) is None] == []
    assert Anchors(page).line_of("other") is None


def test_of_several_pages_a_site_means_the_one_of_its_own_version():
    names = Names("v1/faq", "v1/cli/faq", "v1/cli/add", "v2/faq", "v2/cli/add")
    for target in ("faq.md", "/faq"):
        assert resolve("inline", target, Ref("v2/cli/add"), names).page == Ref("v2/faq")
    assert resolve("inline", "/faq", Ref("v1/cli/add"), names).page == Ref("v1/faq")
