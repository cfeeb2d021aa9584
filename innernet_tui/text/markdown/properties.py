"""The values in a page's front matter, where each is written and how it is quoted.

A YAML library would give the values but not their places, and would give nothing for front matter with a mistake in it.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from innernet_tui.text.markdown.front_matter import front_matter_end

# "bare" is YAML with no quotes, and "literal" is TOML's single quotes. A node's strings are "double".
Quoting = Literal["none", "bare", "single", "double", "literal"]

_QUOTED = r"""(?<![^\s\[{,=])(?:"(?P<double>(?:\\.|[^"\\]){0,4000}+)"|'(?P<single>(?:''|[^']){0,4000}+)')"""
_LINE = rf"""(?m)^(?P<indent>[ \t-]*+)(?:(?P<key>\w[^:=\n]*+)(?::(?=\s)|=)[ \t]*+)?
    (?:(?P<list>(?=["'\[{{])(?:{_QUOTED}|.)*+)|(?P<bare>.*))"""
_LIST_ITEM = rf"{_QUOTED}|(?P<bare>\[\[[^\[\]\n\"]++\]\]|[^\s,\[\]{{}}:=](?:[^,\[\]{{}}\n:=]|:\S)*+)"
_MEANS_SOMETHING_IN_YAML = r"""[,{}"?]|:(?:\s|$)|^[-!&*>%@`':=<]"""


class Property(NamedTuple):
    """One value, at `text[start:end]`, without its quotes. A list gives one for each item. A nested `key` is ""."""

    key: str
    start: int
    end: int
    quoting: Quoting


def properties(text: str) -> Iterator[Property]:
    is_toml, key = text.startswith("+++"), ""
    for line in re.compile(_LINE, re.VERBOSE).finditer(text, text.find("\n") + 1, front_matter_end(text)):
        if line["key"]:
            key = "" if line["indent"] else line["key"].strip()
        values = re.compile(_LIST_ITEM).finditer(text, *line.span("list")) if line["list"] else [line]
        for value in values:
            if value["double"]:
                yield Property(key, *value.span("double"), "double")
            elif value["single"]:
                yield Property(key, *value.span("single"), "literal" if is_toml else "single")
            elif value["bare"] and not is_toml and value["bare"].strip() not in ("---", "..."):
                yield Property(key, *value.span("bare"), "bare")


def unescaped(written: str, quoting: Quoting) -> str:
    if quoting == "single":
        return written.replace("''", "'")
    return re.sub(r'\\(["\\])', r"\1", written) if quoting == "double" else written


def escaped(value: str, quoting: Quoting) -> str:
    if quoting == "single":
        return value.replace("'", "''")
    return re.sub(r'["\\]', r"\\\g<0>", value) if quoting == "double" else value


def can_hold(value: str, quoting: Quoting) -> bool:
    """Two kinds of quoting have no escapes."""
    if quoting == "literal":
        return "'" not in value
    return quoting != "bare" or not re.search(_MEANS_SOMETHING_IN_YAML, value)
