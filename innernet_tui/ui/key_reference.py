"""The key reference in docs/keys.md. `python -m innernet_tui.ui.key_reference` rewrites it."""

from pathlib import Path

from innernet_tui.ui.key_table import KEY_TABLE
from innernet_tui.ui.kit.keymap import Keymap, key_label

PAGE = Path("docs/keys.md")
_MARK = "<!-- The rest is made from the bindings by `python -m innernet_tui.ui.key_reference`. -->\n"


def with_reference(page: str) -> str:
    keymap, lines = Keymap(KEY_TABLE, {}), []
    for heading, bindings in KEY_TABLE.sections.items():
        lines += ["", f"## {heading}", "", "| keys | action | id |", "|---|---|---|"]
        for binding in bindings:
            labels = " ".join(f"`{key_label(key)}`" for key in keymap.keys_of(binding))
            lines.append(f"| {labels} | {binding.tooltip} | `{binding.id}` |")
    return page.partition(_MARK)[0] + _MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    PAGE.write_text(with_reference(PAGE.read_text("utf-8")), "utf-8", newline="\n")
