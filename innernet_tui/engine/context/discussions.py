"""What reviewers said, for a question of why or of the past. Any other question gets what holds, without the debate."""

from collections.abc import Sequence

from innernet_tui.engine.branches import anchors
from innernet_tui.engine.context import relevance
from innernet_tui.engine.context.budget import Packer, excerpt_version
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.store import contents, passages
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import digest
from innernet_tui.engine.store.threads import THREADS
from innernet_tui.engine.store.views import View
from innernet_tui.model.comments import Thread
from innernet_tui.model.context import Excerpt
from innernet_tui.text.fitting import shortened_thread
from innernet_tui.text.refs import ref_to
from innernet_tui.text.terms import Word, spaced_terms
from innernet_tui.text.thread_text import thread_label, thread_text

_PAGES = 3
_CANDIDATES = 12
_MOST_THREADS = 4


def add(packer: Packer, words: Sequence[Word], present: Sequence[PassageMatch], room: int) -> bool:
    """Spend `room` at most, and say whether there was anything to tell."""
    floor, best = max(packer.room - room, 0), _best(packer.tx, words, present)
    for thread in best:
        text = thread_text(shortened_thread(thread, room // (2 * len(best))))
        text += "" if thread.merged else "\nThat branch is not merged."
        ref, fingerprint = ref_to("thread", str(thread.id)), bytes.fromhex(digest(text.encode()))
        if packer.known.pieces(fingerprint):
            packer.hold(ref)
        else:
            packer.add(Excerpt(ref, excerpt_version(fingerprint), text, **thread_label(thread)), floor)
    return bool(best)


def _best(tx: Tx, words: Sequence[Word], present: Sequence[PassageMatch]) -> list[Thread]:
    """A reason seldom repeats what it is a reason for. So a thread has the words of its line and its page's name too.

    "Agreed after the outage" answers "Why is the window 12 hours?", if it stands at "The window is 12 hours."
    """
    start, trunk = passages.id_range(tx).start, View(tx, tx.trunk)
    rows = THREADS.among(tx, "id", [id - start for id in relevance.candidates(tx, "threads", words, _CANDIDATES).ids])
    found = {thread.id: (thread, "") for thread in anchors.of_rows(tx, rows)}
    for state in trunk.get_many(list(dict.fromkeys(match.row.slot for match in present))[:_PAGES]).values():
        if behind := anchors.threads_behind(trunk, state):
            lines = contents.read(tx, state.version).split("\n")
            for thread in behind:
                at = thread.location
                found[thread.id] = thread, " ".join(lines[at.first_line - 1 : at.last_line]) if at else ""

    def shared(thread: Thread, line: str) -> int:
        said = (comment.text for comment in thread.comments)
        terms = spaced_terms(" ".join([thread.page or "", line, thread.quote or "", *said]))
        return sum(f" {word.exact} ".encode() in terms for word in words)

    scores = {id: shared(*one) for id, one in found.items()}
    least = max(max(scores.values(), default=0) / 2, len(words) / 3, 1)
    ranked = sorted((id for id in found if scores[id] >= least), key=lambda id: (scores[id], id), reverse=True)
    return [found[id][0] for id in ranked[:_MOST_THREADS]]
