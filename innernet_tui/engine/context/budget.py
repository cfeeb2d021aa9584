"""Spending the budget. Everything is counted as the bytes that it adds to the answer's JSON."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate, islice

from innernet_tui.engine import lookup
from innernet_tui.engine.attribution import Labels
from innernet_tui.engine.context.relevance import PassageMatch
from innernet_tui.engine.store import captures, contents, guides
from innernet_tui.engine.store.passages import PassageRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import HASH_BYTES, State, kind_of
from innernet_tui.errors import TooLarge
from innernet_tui.json_values import to_json
from innernet_tui.model.attribution import Label
from innernet_tui.model.context import Context, Excerpt, Pointer
from innernet_tui.model.limits import LIST_ROWS
from innernet_tui.text import passages
from innernet_tui.text.refs import ref_to
from innernet_tui.text.terms import spaced_terms
from innernet_tui.text.tokens import GAP, compact_json, size

ALL_PIECES = -1
_DIGITS = 8


def excerpt_version(digest: bytes, pieces: int = ALL_PIECES) -> str:
    """A text's digest and, unless all of it was sent, a bit for each piece that was."""
    return digest.hex()[:_DIGITS] + ("" if pieces == ALL_PIECES else f".{pieces:x}")


class Known:
    """What the caller already holds.

    A version names a text wherever it stands, so a section that only moved is still known.
    """

    def __init__(self, entries: Sequence[str]) -> None:
        if len(entries) > LIST_ROWS:
            raise TooLarge(f"`known` is over the limit of {LIST_ROWS:,} entries. Name only what you still hold.")
        self._refs = set(entries)
        self._pages: set[str] = set()
        self._pieces: dict[str, int] = {}
        for entry in entries:
            ref, _, version = entry.rpartition("@")
            self._refs.add(ref)
            digest, _, bits = version.partition(".")
            if len(version) == 2 * HASH_BYTES:
                self._pages.add(version)
            elif len(bits) <= _DIGITS and not bits.strip("0123456789abcdef"):
                self._pieces[digest] = self._pieces.get(digest, 0) | (int(bits, 16) if bits else ALL_PIECES)

    def has(self, ref: str) -> bool:
        """For a commit or a handoff, which never change and so need no version."""
        return ref in self._refs

    def has_page(self, version: str) -> bool:
        return version in self._pages

    def pieces(self, digest: bytes) -> int:
        return self._pieces.get(excerpt_version(digest), 0)


def cost(value: object) -> int:
    return len(compact_json(to_json(value)).encode()) + len(",")


_EMPTY = cost(Context((), (), None, None, (), (), False, False, 99_999))
_BARE_EXCERPT = cost(Excerpt("", "", "")) - size("") * 3
_EXCERPT = _BARE_EXCERPT + size("01234567.ffff") + size(f"\n{GAP}")
_POINTER = cost(Pointer("")) - size("")
_BETWEEN = f"\n{GAP}\n"
_PERIPHERY_SHARE = 0.04
_SMALLEST_PIECE = 200
_MOST_POINTERS = 40
_MOST_NOTES = 3  # of a piece


class _PassageBeingSent:
    """A passage, and the pieces of it that are being sent."""

    def __init__(self, ref: str, row: PassageRow, text: str, label: Label) -> None:
        self.ref = ref
        self.label = label
        self.digest = row.digest
        self.pieces = passages.pieces(text[row.start : row.stop])
        self.sent = 0
        self.stale: list[str] = []
        self.starts = list(accumulate(map(len, self.pieces), initial=row.start))  # in the page

    def cost_of(self, piece: int) -> int:
        is_adjacent = piece == 0 or self.sent >> (piece - 1) & 1
        opening = 0 if self.sent else _EXCERPT + size(self.ref) + (cost(self.label) if self.label else 0)
        return size(self.pieces[piece]) + opening + (0 if is_adjacent else size(_BETWEEN))

    def excerpt(self) -> Excerpt:
        parts: list[str] = []
        for number, piece in enumerate(self.pieces):
            if self.sent >> number & 1:
                parts.append(piece)
            elif not parts or parts[-1] is not _BETWEEN:
                parts.append(_BETWEEN)
        is_whole = self.sent + 1 == 1 << len(self.pieces)
        version = excerpt_version(self.digest, ALL_PIECES if is_whole else self.sent)
        return Excerpt(self.ref, version, "".join(parts).strip("\n"), tuple(self.stale), **self.label)


class Packer:
    """The focus, the periphery and the refs left out as known, with the `room` that is left."""

    def __init__(self, tx: Tx, room: int, known: Known) -> None:
        self.tx = tx
        self.labels = Labels(tx)
        self.known = known
        self.room = room - _EMPTY
        self.for_pointers = int(room * _PERIPHERY_SHARE)
        self._focus: list[Excerpt] = []
        self._pointers: dict[str, None] = {}
        self._held: dict[str, None] = {}

    def spend(self, amount: int) -> bool:
        fits = amount <= self.room
        self.room -= amount * fits
        return fits

    def add(self, excerpt: Excerpt, keep: int = 0) -> None:
        """Send it if that leaves `keep` bytes, or else point to it."""
        amount = cost(excerpt)
        if amount <= self.room - keep and self.spend(amount):
            self._focus.append(excerpt)
        else:
            self.point([excerpt.ref])

    def put_first(self, is_wanted: Callable[[Excerpt], bool]) -> None:
        self._focus.sort(key=lambda excerpt: not is_wanted(excerpt))

    def put_in_order(self, refs: Sequence[str]) -> None:
        """These excerpts change places among themselves."""
        moved = iter(sorted((one for one in self._focus if one.ref in refs), key=lambda one: refs.index(one.ref)))
        self._focus = [next(moved) if one.ref in refs else one for one in self._focus]

    def first(self, is_wanted: Callable[[Excerpt], bool]) -> Excerpt | None:
        return next(filter(is_wanted, self._focus), None)

    def point(self, refs: Iterable[str]) -> None:
        self._pointers.update(dict.fromkeys(refs))

    def hold(self, ref: str) -> None:
        if ref not in self._held and len(self._held) < _MOST_POINTERS and self.spend(size(ref) + 1):
            self._held[ref] = None

    def fill(self, matches: Sequence[PassageMatch], keep: int = 0) -> None:
        """Send the best pieces that fit, leaving `keep` bytes, and point to the other passages."""
        states = guides.with_trunk(self.tx, {match.row.slot for match in matches})
        refs = [_ref(states[row.slot], row) for row, _ in matches]
        keep = max(keep, self.for_pointers, _POINTER + size(refs[-1]) if len(refs) > 1 else 0)
        texts: dict[str, str] = {}
        said: set[bytes] = set()
        quotes: dict[int, _PassageBeingSent] = {}
        best_first = sorted(
            (-score, number, piece)
            for number, match in enumerate(matches)
            for piece, score in enumerate(match.scores)
            if score
        )
        for _, number, piece in best_first:
            if self.room - keep < _SMALLEST_PIECE:
                break
            row = matches[number].row
            version = states[row.slot].version
            if self.known.has_page(version) or self.known.pieces(row.digest) >> piece & 1:
                self.hold(refs[number])
                continue
            if number not in quotes and _least_cost(matches[number], piece) + len(refs[number]) > self.room - keep:
                continue  # without reading its page
            if version not in texts:
                texts[version] = contents.read(self.tx, version)
            if number not in quotes:
                label = self.labels.of_page(lookup.searched(self.tx), states[row.slot])
                quotes[number] = _PassageBeingSent(refs[number], row, texts[version], label)
            quote = quotes[number]
            if piece >= len(quote.pieces):
                continue
            wording = spaced_terms(quote.pieces[piece])
            if wording in said and guides.is_guide(row.slot):  # a repo's site often repeats its README
                continue
            amount = quote.cost_of(piece)
            stale = self._new_notes(quote, states[row.slot], piece) if amount <= self.room - keep else []
            amount += cost({"stale": stale}) if stale else 0
            if amount <= self.room - keep:
                quote.stale += stale
                said.add(wording)
                self.room -= amount
                quote.sent |= 1 << piece
        self._focus += [quote.excerpt() for quote in quotes.values() if quote.sent]
        self.point(refs)

    def _new_notes(self, quote: _PassageBeingSent, state: State, piece: int) -> list[str]:
        if not captures.repo_line(self.tx):
            return []
        from innernet_tui.engine.context.staleness import notes_on  # slow to import

        notes = notes_on(self.tx, state, quote.starts[piece], quote.starts[piece + 1])
        return list(dict.fromkeys(islice((note for note in notes if note not in quote.stale), _MOST_NOTES)))

    def finish(self) -> tuple[tuple[Excerpt, ...], tuple[Pointer, ...], tuple[str, ...]]:
        given = {excerpt.ref for excerpt in self._focus} | self._held.keys()
        pointers: list[Pointer] = []
        for ref in self._pointers:
            if ref not in given:
                if len(pointers) == _MOST_POINTERS or not self.spend(_POINTER + size(ref)):
                    break
                pointers.append(Pointer(ref))
        return tuple(self._focus), tuple(pointers), tuple(self._held)


def _least_cost(match: PassageMatch, piece: int) -> int:
    if len(match.scores) == 1:
        return _EXCERPT + match.row.stop - match.row.start
    return _EXCERPT + passages.SHORTEST_PIECE * (piece + 1 < len(match.scores))


def _ref(state: State, row: PassageRow) -> str:
    kind = kind_of(state.slot)
    return ref_to(kind, state.name, "" if kind == "node" and not row.start else row.anchor)
