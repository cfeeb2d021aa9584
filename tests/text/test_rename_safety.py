"""A rename changes the targets of links, and nothing else. Other readers than ours are the judges."""

import json
import random
import tomllib
from urllib.parse import unquote

import yaml
from markdown_it import MarkdownIt

from innernet_tui.model.pages import Ref
from innernet_tui.text.links.resolve import resolve
from innernet_tui.text.links.rewrite import Move, retargeted, with_targets
from innernet_tui.text.links.targets import joined, links_of
from tests.text.test_links import Names

# Each is written with `x`, the name of the page that is renamed, and must stay as it is.
NO_LINKS = ["$y = H[n](x)$", "$[a](x)$", "$$\n[a](x.md)\n+ [[x]]\n$$", "\\(H[n](x)\\)", "calls[i][j](x)", "`[a](x.md)`"]
NO_LINKS += [
    "\n\n```\n[[x]]\n```\n\n",
    "\n\nCode:\n\n    [a](x.md)\n\n",
    "<!-- [[x]] -->",
    "\\[a](x.md)",
    "[a](((x)))",
    "[a](y)",
]
NO_LINKS += ["\n\n<pre>\n[a](x.md)\n</pre>\n\n", "{% highlight c %}[[x]]{% endhighlight %}", "costs $5", "x.md", "a_b*"]
LINKS = ["[a](x.md)", "[a](./x.mdx#h 'T')", "[a](<x.md>)", "[[x]]", "![[x#h|a]]", "[a]([[x]])", "<a href='x.md'>a</a>"]
LINKS += [
    "\n\n!!! note\n\n    [a](x.md)\n\n",
    "\n\n[^1]: a\n\n    [[x]]\n\n",
    "\n\n[r]\n\n[r]: x.md\n\n",
    "see[a](x.md)",
]
YAML = ["'[[x]]'", '"[[x]]"', "[[x]]", "about [[x]]", "['[[x]]', \"[[x]]\"]", "\n  - '[[x]]'\n  - it's [[x]]", "it's"]
YAML += ["|\n  see [[x]]", "'one\n  and [[x]]'", "{a: '[[x]]'}", "'it''s [[x]]' # [a](x.md)"]
TOML = ["a = '[[x]]'", 'b = ["[[x]]"]', "[[x]]"]
PIECES = [
    "plan",
    "plan",
    " ",
    "/",
    "'",
    '"',
    ": ",
    ",",
    " #",
    "$",
    "`",
    "(",
    ")",
    "[",
    "]",
    "{",
    "|",
    "&",
    "%",
    "é",
    "*",
]
PIECES += ["\\", "?", "<", ">", "-->", "!", "@", "_", "="]


def random_cases(count):
    chance = random.Random(29)
    for _ in range(count):
        name = "".join(chance.choices(PIECES, k=chance.randint(1, 3))).strip("/ ") + chance.choice(["", "z"])
        if name and "//" not in name:
            yield chance, name, chance.choice(["page", "page", "far/page"])


def renamed(text, name, source="page", kind="dimension"):
    """The text, once `x` is `name` and its own page is `source`. And how many of its links then lead to that page."""
    move, before, after = Move(Ref("page", kind), Ref(source, kind)), Names("x"), Names(name)
    meant = [(link, resolve(link.style, link.target, move.old, before)) for link in links_of(text, kind)]
    targets = [(link, retargeted(text, link, was, move, was.page and Ref(name), after)) for link, was in meant]
    text = with_targets(text, targets)
    return text, sum(bool(resolve(link.style, link.target, move.new, after).page) for link in links_of(text, kind))


def shape(value):
    if isinstance(value, dict):
        return {key: shape(inner) for key, inner in value.items()}
    return [shape(inner) for inner in value] if isinstance(value, list) else type(value)


def test_only_links_change_and_they_follow():
    for chance, name, source in random_cases(400):
        pieces = chance.choices(NO_LINKS + LINKS, k=6)
        text, followed = renamed("Text " + " ¶ ".join(pieces), name, source)
        for old, new in zip(pieces, text.removeprefix("Text ").split(" ¶ "), strict=True):
            assert new == old or old in LINKS, (name, pieces)
        links = [piece for piece in pieces if piece in LINKS]
        must_follow = [link for link in links if "[[" not in link or not set(name) & set("[]|#\\`$>")]
        assert len(must_follow) <= followed <= len(links), (name, pieces)
        assert len(links_of(text, "dimension")) == len(links) + pieces.count("[a](y)"), (name, pieces)


def test_a_rewritten_link_is_one_to_markdown_it():
    for _, name, source in random_cases(200):
        text, _ = renamed("[a](x.md) [b](<./x.md> 'T') [c]\n\n[c]: x.md", name, source)
        tokens = MarkdownIt().parse(text)[1].children
        paths = [unquote(token.attrs["href"]) for token in tokens if token.type == "link_open"]
        assert [joined(source[:-4], path) for path in paths] == [f"{name}.md"] * 3


def test_front_matter_and_nodes_keep_their_shape():
    for chance, name, source in random_cases(400):
        is_spellable = not set(name) & set("[]|#\\`$>")
        values = "".join(f"k{number}: {value}\n" for number, value in enumerate(chance.choices(YAML, k=3)))
        text, _ = renamed(f"---\nup: '[[x]]'\n{values}---\n", name, source)
        after = yaml.safe_load(text[4:-4])
        up = after.pop("up")
        assert shape(after) == shape(yaml.safe_load(values)), (name, values)
        assert up == f"[[{name.rpartition('/')[2].strip()}]]" or "/" in name or not is_spellable

        values = "\n".join(TOML) + "\n"
        text, _ = renamed(f"+++\n{values}+++\n", name, source)
        assert shape(tomllib.loads(text[4:-4])) == shape(tomllib.loads(values)), name

        text, followed = renamed(json.dumps({"note": 'A "[[x]]" [a](x.md)'}, indent=2), name, source, "node")
        assert shape(json.loads(text)) == {"note": str}
        assert followed == 2 or not is_spellable, name
