"""Words that people who write software use for one another. A question often has one, and its answer the other."""

from collections.abc import Sequence
from functools import cache

from innernet_tui.text.terms import Word, query_words

_GROUPS = """
remove delete drop | disable off skip | enable activate | install setup prerequisite | build compile
test suite | lint linter | format formatter style | release publish ship | upgrade update bump | revert undo rollback
config configure configuration setting option | flag option switch | env environment | dev develop | docs documentation
bug issue problem | error fail exception | crash panic | debug troubleshoot log | mock fake stub | fix repair
fast speed performance | slow performance | benchmark performance | limit cap max maximum | minimum min oldest
verify check validate | auth authentication login | secret credential password token | security vulnerability
folder directory dir | repo repository | database db | dependency package library | plugin extension | args argument
start launch run | stop quit exit | deprecate obsolete legacy | rename move | pin freeze lock | timeout deadline
concurrent parallel thread | maintainer owner | pr patch contribution | translate translation locale i18n
shortcut keybinding binding | colour color theme | hide ignore exclude | roadmap plan todo | architecture design
"""


@cache
def _synonyms() -> dict[Word, list[Word]]:
    found: dict[Word, list[Word]] = {}
    for group in _GROUPS.replace("\n", "|").split("|"):
        words = query_words(f"{group} ")
        for word in words:
            found.setdefault(word, []).extend(words)
    return found


def synonyms_of(words: Sequence[Word]) -> dict[Word, Word]:
    """Each further word, with the one that it stands for."""
    return {other: word for word in words for other in _synonyms().get(word, ()) if other not in words}
