"""What may name a page, a branch or a project, and when two names are the same."""

import re
import unicodedata

from innernet_tui.errors import InvalidInput, TooLarge
from innernet_tui.model.limits import NAME_CHARACTERS

_FORBIDDEN = r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u2028\u2029]"


def name_key(name: str) -> str:
    """Equal for names that differ only in letter case or Unicode form."""
    if name.isascii():
        return name.strip().lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name.strip()).casefold())


def clean_name(name: str, what: str) -> str:
    """A one-line name in any script, trimmed and composed."""
    name = unicodedata.normalize("NFC", name.strip())
    if len(name) > NAME_CHARACTERS:
        raise TooLarge(f"The {what} {name[:40]!r}… is over the limit of {NAME_CHARACTERS} characters. Shorten it.")
    if not name:
        raise InvalidInput(f"The {what} is empty. Give it at least one character.")
    if not name.isprintable() and re.search(_FORBIDDEN, name):
        raise InvalidInput(f"The {what} {name!r} has a control character or is not UTF-8. Use plain text on one line.")
    return name


def clean_page_name(name: str, what: str) -> str:
    """A name whose `/` parts could all be folders, so that it means the same as a path and in a URL."""
    name = clean_name(name, what)
    if any(part in ("", ".", "..") for part in name.split("/")):
        raise InvalidInput(f"The {what} {name!r} has an empty, '.' or '..' part. Name it like 'team/roadmap'.")
    return name


def clean_user(user: str) -> str:
    from innernet_tui.model.access import KEY_PREFIX

    user = clean_page_name(user, "user's name")
    if user.startswith(KEY_PREFIX):
        raise InvalidInput("That is a key, not a user's name. Give the name that its owner goes by.")
    return user


def slugify(text: str) -> str:
    """Lower-case letters and digits of any script, joined by `-`, `_` or `.`."""
    kept = (c if c in "._" or unicodedata.category(c)[0] in "LMN" else " " for c in name_key(text))
    return "-".join("".join(kept).split())[:NAME_CHARACTERS].strip("-._")


def clean_slug(name: str, what: str) -> str:
    key = name_key(clean_name(name, what))
    if not key[0].isalnum() or slugify(key) != re.sub("-+", "-", key).strip("-._"):
        example = slugify(key) or "usage-pricing"
        raise InvalidInput(f"The {what} {name!r} may hold only letters, digits, '-', '_' and '.'. Try {example!r}.")
    return key
